/* SPDX-License-Identifier: Apache-2.0 */
/*
 * FAC-V's control unit, which its interfaces share. Work is done when it is asked for, and moves
 * `free_at` on by the cycles that it took. An interface holds the hart or the result until then.
 */
#ifndef CORE_FACV_H
#define CORE_FACV_H

#include <fulmine/regs/facv.h>
#include <fulmine/regs/job.h>

#include "cipher.h"
#include "constants.h"

#pragma GCC visibility push(hidden)

struct facv_rocc {
	/* When the last commands left the queue, oldest first. */
	uint64_t taken_at[FACV_QUEUE_DEPTH];
	uint32_t function;
	uint32_t key_words;     /* that have come */
	uint32_t message_words; /* that have come */
	uint32_t result_words;  /* still to be read */
	uint32_t size;          /* bytes that were announced, and are still to come */
};

struct facv {
	uint32_t power;
	uint32_t error;
	uint32_t cycles;
	uint64_t free_at;
	uint32_t key[FACV_MAX_KEY_WORDS];
	uint32_t message[FACV_BLOCK_WORDS];
	struct facv_cipher cipher;
	struct facv_rocc rocc;
};

/* control.c */
bool facv_is(const struct facv *facv, uint32_t coupling);
uint32_t facv_key_words(const struct facv *facv);
/* Sets a FULMINE_JOB_ERROR_*, logs the reason, and returns false. */
bool facv_fail(struct device *device, uint32_t error, const char *reason);
/* Fails if there is none. */
bool facv_has_key(struct device *device);
/* The last word starts the expansion. */
void facv_take_key_word(struct facv *facv, uint32_t index, uint32_t word);
void facv_run_block(struct facv *facv, bool decrypt, void *block);
/* Runs the block in `message`, if there is a key. */
bool facv_run_message(struct device *device, bool decrypt);

/* mmio.c: the paper's registers. These return false if there is no such register. */
bool facv_mmio_read(struct device *device, uint32_t offset, uint32_t *value);
bool facv_mmio_write(struct device *device, uint32_t offset, uint32_t value);

/* rocc.c */
bool facv_rocc_execute(struct device *device, uint32_t instruction, uint32_t rs1, uint32_t rs2,
		       uint32_t *result);

#pragma GCC visibility pop

#endif /* CORE_FACV_H */
