/* SPDX-License-Identifier: Apache-2.0 */
/* What portable code needs of the board and of the OS. */
#ifndef FULMINE_PORT_BOARD_H
#define FULMINE_PORT_BOARD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <fulmine/regs/key_store.h>

/** Random, and new after every reset and snapshot restore. */
uint64_t fulmine_board_stream(void);

/** Whether sensors wait for the firmware, which should then wait too rather than drop data. */
bool fulmine_board_full_speed(void);

/** "renode", "qemu" or "none". */
const char *fulmine_board_emulator(void);

void fulmine_board_entropy(void *data, size_t length);

/** Copies the key in a FULMINE_KEY_STORE_SLOT_*. Returns its length, or a negative errno. */
int fulmine_board_key(unsigned int slot, void *key, size_t size);

/** For the run's report: the frames sent and lost since the last call, and all that wait now. */
void fulmine_board_count_frames(uint32_t sent, uint32_t lost, uint32_t waiting);

/** What the chip's model has booked since the board was switched on. */
struct fulmine_board_cost {
	uint64_t elapsed_us;
	uint64_t energy_pj;
};

struct fulmine_board_region {
	char name[32]; /**< printable ASCII, without a quote or a backslash */
	uint64_t energy_pj;
};

struct fulmine_board_cost fulmine_board_cost(void);

/** Regions count from 0, and keep their numbers. Returns false past the last. */
bool fulmine_board_region(uint32_t number, struct fulmine_board_region *region);

/* The OS gives the rest. */

/** Does background work, then sleeps until any device interrupts. It may return early. */
void fulmine_board_idle(void);

/** Keeps other threads out of a short section that does not sleep. */
unsigned int fulmine_board_lock(void);
void fulmine_board_unlock(unsigned int key);

#endif /* FULMINE_PORT_BOARD_H */
