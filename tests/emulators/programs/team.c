/* SPDX-License-Identifier: Apache-2.0 */
/* Uneven work on four harts, with barriers, in one region. */
#include <fulmine/port/cluster.h>
#include <fulmine/region.h>

static volatile unsigned int steps[FULMINE_CLUSTER_HARTS];

__attribute__((noinline)) static void step(unsigned int hart)
{
	steps[hart]++;
}

static void task(void *argument, unsigned int hart, unsigned int harts)
{
	(void)argument;
	for (unsigned int round = 0; round < 8; round++) {
		for (unsigned int i = 0; i < 20000 * ((hart + round) % harts + 1); i++) {
			step(hart);
		}
		fulmine_cluster_barrier();
	}
}

int main(void)
{
	FULMINE_REGION("team") {
		fulmine_cluster_run(task, NULL, FULMINE_CLUSTER_HARTS);
	}
	return steps[3] == 400000 ? 0 : 1;
}
