/* SPDX-License-Identifier: Apache-2.0 */
/* Three harts take turns to rewrite a routine, and the fourth runs it after each fence.i. */
#include <stdio.h>

#include <fulmine/l1.h>
#include <fulmine/port/cluster.h>

#include "clint.h"
#include "routine.h"

#define VERSIONS 6
#define FENCE_I  ".insn i MISC_MEM, 1, x0, x0, 0"

static int results[VERSIONS];

static void task(void *code, unsigned int hart, unsigned int harts)
{
	for (unsigned int version = 0; version < VERSIONS; version++) {
		if (hart == version % (harts - 1)) {
			write_routine(code, version);
		}
		fulmine_cluster_barrier();
		if (hart == harts - 1) {
			__asm__ volatile(FENCE_I ::: "memory");
			results[version] = call_routine(code);
		}
		fulmine_cluster_barrier();
	}
}

static void rewrite(const char *memory, void *code)
{
	fulmine_cluster_run(task, code, FULMINE_CLUSTER_HARTS);
	printf("%s:", memory);
	for (unsigned int version = 0; version < VERSIONS; version++) {
		printf(" %d", results[version]);
	}
	printf("\n");
}

int main(void)
{
	static uint32_t in_l2[ROUTINE_WORDS];

	sleep_until_ms(10); /* A snapshot may be taken meanwhile. */
	rewrite("L1", fulmine_l1_alloc(sizeof(in_l2)));
	rewrite("L2", in_l2);
	return 0;
}
