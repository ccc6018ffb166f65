/* SPDX-License-Identifier: Apache-2.0 */

/* What the L1 allocator needs. The drivers use it too, so it is there without the rest. */

#include <zephyr/devicetree.h>
#include <zephyr/irq.h>

#include <fulmine/port/board.h>
#include <fulmine/port/cluster.h>

#define L1 DT_NODELABEL(l1)

#ifdef CONFIG_FULMINE_CLUSTER
#define WORKER_STACKS ((FULMINE_CLUSTER_HARTS - 1) * CONFIG_FULMINE_CLUSTER_STACK_SIZE)
#else
#define WORKER_STACKS 0
#endif

void *fulmine_cluster_memory(size_t *size)
{
	*size = DT_REG_SIZE(L1) - WORKER_STACKS;
	return (void *)(DT_REG_ADDR(L1) + WORKER_STACKS);
}

unsigned int fulmine_board_lock(void)
{
	return irq_lock();
}

void fulmine_board_unlock(unsigned int key)
{
	irq_unlock(key);
}
