/* SPDX-License-Identifier: Apache-2.0 */
/*
 * <fulmine/feed.h> in the shape of the callbacks of tlib, Renode's translator. They carry no
 * context, and would be twenty times slower in C#.
 */
#ifndef FULMINE_TLIB_H
#define FULMINE_TLIB_H

#include "chip.h"

/** One hart's copy of tlib. */
struct fulmine_tlib {
	void *cpu;
	uint32_t *registers; /* x0 to x31 */
	const uint32_t *pc;
	const uint32_t *mie;
	/** Leaves the block by longjmp(), so only C may be between tlib and its caller. */
	void (*raise)(void *cpu, uint32_t cause, uint32_t address);
	/** Whether Renode's bus has a peripheral at an address that is not the chip's. */
	uint32_t (*is_mapped)(uint32_t address);
	/** Discards what this hart has translated from RAM. */
	void (*forget_code)(void);
	/** Renode's own callbacks. `watch_opcode` may be NULL. */
	int32_t (*other_custom)(uint64_t id, uint64_t instruction);
	void (*watch_access)(uint64_t pc, uint32_t operation, uint64_t address, uint32_t width,
			     uint64_t value);
	void (*watch_opcode)(uint32_t hook, uint64_t pc, uint64_t instruction);
};

/** Says which chip and hart this thread's callbacks are about, until it is called again. */
void fulmine_tlib_select(struct fulmine_chip *chip, const struct fulmine_tlib *tlib);

uint32_t fulmine_tlib_block(uint64_t pc, uint32_t count);
void fulmine_tlib_translate(uint64_t pc);
/** These raise the access and alignment faults that tlib lacks. */
void fulmine_tlib_access(uint64_t pc, uint32_t operation, uint64_t address, uint32_t width,
			 uint64_t value);
/** The same, followed by `watch_access`. */
void fulmine_tlib_watched_access(uint64_t pc, uint32_t operation, uint64_t address, uint32_t width,
				 uint64_t value);
/** For divisions and atomics, whose operands tlib does not report as accesses, and fence.i. */
void fulmine_tlib_opcode(uint32_t hook, uint64_t pc, uint64_t instruction);
/** Executes a DSP instruction, and passes any other on to `other_custom`. */
int32_t fulmine_tlib_custom(uint64_t id, uint64_t instruction);

/** Call it before an access to the chip's registers, which tlib reports only afterwards. */
void fulmine_tlib_reach(uint32_t address);

#endif /* FULMINE_TLIB_H */
