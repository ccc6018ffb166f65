/* SPDX-License-Identifier: Apache-2.0 */
/* Stores STORES times to a memory from which it has run code. */
#include "routine.h"

static uint32_t code[ROUTINE_WORDS];
static volatile uint32_t words[256];

int main(void)
{
	write_routine(code, 0);

	const int status = call_routine(code);

	for (uint32_t i = 0; i < STORES; i++) {
		words[i % 256] = i;
	}
	return status;
}
