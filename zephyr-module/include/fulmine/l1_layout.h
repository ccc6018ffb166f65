/* SPDX-License-Identifier: Apache-2.0 */

/* From the bottom of L1: the workers' stacks, the crypto driver's tile, the allocator's pool. */

#ifndef FULMINE_L1_LAYOUT_H_
#define FULMINE_L1_LAYOUT_H_

#include <zephyr/devicetree.h>

#include <fulmine/port/cluster.h>
#include <fulmine/regs/map.h>

#ifdef CONFIG_FULMINE_PARTS
/* On another SoC, an array stands in for L1. */
extern uint8_t fulmine_parts_memory[CONFIG_FULMINE_PARTS_MEMORY_SIZE];
#define FULMINE_L1_STACKS ((uintptr_t)fulmine_parts_memory)
#define FULMINE_L1_END    (FULMINE_L1_STACKS + sizeof(fulmine_parts_memory))
#else
#define FULMINE_L1_STACKS FULMINE_L1_BASE
#define FULMINE_L1_END    (FULMINE_L1_BASE + FULMINE_L1_SIZE)
#endif

#ifdef CONFIG_FULMINE_CLUSTER
#define FULMINE_L1_STACKS_SIZE ((FULMINE_CLUSTER_HARTS - 1) * CONFIG_FULMINE_CLUSTER_STACK_SIZE)
#else
#define FULMINE_L1_STACKS_SIZE 0
#endif

/* One for each HWCRYPT, so that an application that fills L1 does not break its own TLS. */
#define FULMINE_L1_TILE (FULMINE_L1_STACKS + FULMINE_L1_STACKS_SIZE)
#ifdef CONFIG_FULMINE_HWCRYPT
#define FULMINE_L1_TILE_SIZE 256
#else
#define FULMINE_L1_TILE_SIZE 0
#endif

#define FULMINE_L1_POOL                                                                            \
	(FULMINE_L1_TILE + DT_NUM_INST_STATUS_OKAY(fulmine_hwcrypt) * FULMINE_L1_TILE_SIZE)
#define FULMINE_L1_POOL_SIZE (FULMINE_L1_END - FULMINE_L1_POOL)

#endif /* FULMINE_L1_LAYOUT_H_ */
