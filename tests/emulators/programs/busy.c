/* SPDX-License-Identifier: Apache-2.0 */
/* Rounds of five million stores to a memory that also holds code, with a line after each. */
#include <stdio.h>

#include "routine.h"

static uint32_t code[ROUTINE_WORDS];
static volatile uint32_t words[256];

int main(void)
{
	for (uint32_t round = 0; round < 10; round++) {
		write_routine(code, round);
		for (uint32_t i = 0; i < 5000000; i++) {
			words[i % 256] = i;
		}
		printf("%d\n", call_routine(code));
	}
	return 0;
}
