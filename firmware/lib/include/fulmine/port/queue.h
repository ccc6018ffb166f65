/* SPDX-License-Identifier: Apache-2.0 */
/* Jobs for the external memories and for the cipher, which run while the cores do other work. */
#ifndef FULMINE_PORT_QUEUE_H
#define FULMINE_PORT_QUEUE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/** Keeps other threads off the cipher, around any of the calls below. Releasing wipes its key. */
void fulmine_queue_claim(void);
void fulmine_queue_release(void);

/** Queues a read of constants into L2. Those that are not in flash are copied at once. */
void fulmine_queue_constants(void *l2, const void *from, size_t length);

void fulmine_queue_fram_read(void *l2, uint32_t offset, size_t length);
void fulmine_queue_fram_write(const void *l2, uint32_t offset, size_t length);

/** Waits for flash and FRAM. */
void fulmine_queue_wait_memories(void);

/** XTS data units of one size, side by side in L1. */
struct fulmine_units {
	unsigned int key_slot;
	bool decrypt;
	/** The first unit's, as little-endian words. The last word counts the units. */
	uint32_t tweak[4];
	void *data;
	size_t unit_bytes;
	size_t count;
};

/** Queues the units, in place. The cluster must be in the mode CRY_CNN_SW. */
void fulmine_queue_xts(const struct fulmine_units *units);

void fulmine_queue_wait_cipher(void);

/** Waits for every job, and returns the first errno of any since the last call, or 0. */
int fulmine_queue_finish(void);

#endif /* FULMINE_PORT_QUEUE_H */
