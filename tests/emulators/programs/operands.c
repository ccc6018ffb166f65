/* SPDX-License-Identifier: Apache-2.0 */
/* After 10 ms, prints the cycles of instructions whose cost depends on an operand. */
#include <inttypes.h>
#include <stdio.h>

#include <fulmine/l1.h>

#include "clint.h"

static uint32_t cycle(void)
{
	uint32_t now;

	__asm__ volatile(CSR("csrr %0, mcycle") : "=r"(now) : : "memory");
	return now;
}

__attribute__((noipa)) static uint32_t cost(uint32_t divisor, uint32_t *counter)
{
	const uint32_t start = cycle();

	for (uint32_t i = 0; i < 1000; i++) {
		__atomic_fetch_add(counter, i / divisor, __ATOMIC_RELAXED);
	}
	return cycle() - start;
}

int main(void)
{
	static uint32_t in_l2;
	uint32_t *in_l1 = fulmine_l1_alloc(sizeof(*in_l1));

	sleep_until_ms(10);
	printf("%" PRIu32 "\n", cost(INT32_MAX, in_l1));
	printf("%" PRIu32 "\n", cost(1, in_l1));
	printf("%" PRIu32 "\n", cost(1, &in_l2));
	return 0;
}
