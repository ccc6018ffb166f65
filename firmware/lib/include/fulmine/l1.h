/* SPDX-License-Identifier: Apache-2.0 */
/* Buffers in L1, the only memory that the engines reach. Call these on hart 0. */
#ifndef FULMINE_L1_H
#define FULMINE_L1_H

#include <stddef.h>

/** A buffer aligned to 16, or NULL if there is no room or 32 are in use. */
void *fulmine_l1_alloc(size_t size);

/** Takes NULL too. */
void fulmine_l1_free(void *buffer);

/** The largest buffer that is to be had now. */
size_t fulmine_l1_available(void);

/** What fulmine_l1_call() takes of L1: the stack, and room for an OS to interrupt and switch. */
#define FULMINE_L1_CALL_BYTES(stack_bytes) (((size_t)(stack_bytes) + 768 + 15) & ~(size_t)15)

/**
 * Calls the function on a stack in L1, where a load or store takes 1 cycle and not the 15 of L2.
 *
 * The stack is a buffer like any other, and is wiped afterwards. If there is no room, or if the
 * caller's stack is in L1 already, the function runs on that. The cluster does not sleep meanwhile.
 * The sensors reach only L2, so give them no local variable.
 *
 * @param stack_bytes The most that the function and its callees use. An overflow of the borrowed
 *                    stack ends the run with a fault.
 */
void fulmine_l1_call(void (*function)(void *argument), void *argument, size_t stack_bytes);

#endif /* FULMINE_L1_H */
