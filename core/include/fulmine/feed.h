/* SPDX-License-Identifier: Apache-2.0 */
/*
 * How an emulator runs the harts. The chip keeps the only clock, and says whose turn it is:
 *
 *	pace = fulmine_chip_pace(...);                 wait on the host, if it asks for that
 *	while ((hart = fulmine_chip_next_turn(chip, free, pace.until_ns)) != FULMINE_NO_HART) {
 *		while (fulmine_chip_enter(chip, pc, count)) {
 *			execute the block, and store its operands; stop after a wfi
 *		}
 *		fulmine_chip_end_turn(chip, pc);
 *	}
 *
 * A block is any run of instructions of which only the last may jump, branch, sleep, use a CSR or
 * have a custom opcode without being a DSP instruction. Nothing depends on where blocks are cut, on
 * where the emulator breaks a turn off for reasons of its own, or on `until_ns`.
 */
#ifndef FULMINE_FEED_H
#define FULMINE_FEED_H

#include "chip.h"

#define FULMINE_ALL_HARTS 0xfu

/**
 * Lets time pass until a hart must run, and returns it. Returns FULMINE_NO_HART at `until_ns`, and
 * after an exit or a request for a reset. `free` has a bit for each hart that no debugger holds.
 */
uint32_t fulmine_chip_next_turn(struct fulmine_chip *chip, uint32_t free, uint64_t until_ns);

/** The hart is about to execute `count` instructions. If this returns false, it must not. */
bool fulmine_chip_enter(struct fulmine_chip *chip, uint32_t pc, uint32_t count);

/** The hart takes a trap with this mcause and mepc. */
void fulmine_chip_trap(struct fulmine_chip *chip, uint32_t cause, uint32_t pc);

/** The hart leaves its block before the instruction at `pc`, as it does at a watchpoint. */
void fulmine_chip_leave_block(struct fulmine_chip *chip, uint32_t pc);

/** The hart has stopped, for whatever reason, and will go on at `pc`. */
void fulmine_chip_end_turn(struct fulmine_chip *chip, uint32_t pc);

/** The emulator translates a block at `pc`, so the code there may have changed. */
void fulmine_chip_translate(struct fulmine_chip *chip, uint32_t pc);

/** The value that an instruction's cost depends on: a register's, plus an offset. */
struct fulmine_operand {
	uint32_t source;
	int32_t offset;
};

/** Loads, stores and atomics have one, their address, and divisions have their divisor. */
bool fulmine_chip_operand(uint32_t instruction, struct fulmine_operand *operand);

#define FULMINE_OPERAND_SLOTS    2048
#define FULMINE_OPERAND_SLOT(pc) ((pc) / 2 % FULMINE_OPERAND_SLOTS)

/** The array in which each instruction that has an operand leaves it, at its own slot. */
uint32_t *fulmine_chip_operands(struct fulmine_chip *chip);

/** Any other instruction with a custom opcode goes to fulmine_chip_execute(). */
bool fulmine_chip_is_dsp(uint32_t instruction);

/** What a DSP instruction leaves in rd, given the registers that its three fields name. */
uint32_t fulmine_chip_dsp(uint32_t instruction, uint32_t rs1, uint32_t rs2, uint32_t rd);

/**
 * Where the emulator keeps these registers of a hart. They must be current between blocks. Without
 * them, the chip finds no stack overflow and fewer deadlocks.
 */
void fulmine_chip_lend_registers(struct fulmine_chip *chip, uint32_t hart, const uint32_t *sp,
				 const uint32_t *mie);

/** How an access reaches one of the emulator's own parts: at its address rounded down to a word. */
struct fulmine_stock_access {
	/** The register's own width, or 0 if there is none for this access. */
	uint32_t width;
	/** The bits that pass. Without any, the part is not touched. */
	uint32_t readable, writable;
	/** Bits that always read as 1. */
	uint32_t constant;
};

struct fulmine_stock_access fulmine_chip_stock_access(uint32_t address, uint32_t width);

/** Where the timeline stands, from the first power-on. */
uint64_t fulmine_chip_now_ns(const struct fulmine_chip *chip);

struct fulmine_pace {
	/** How far the harts may run. */
	uint64_t until_ns;
	/** If not 0, serve the host's I/O for this long, or until some comes, and ask again. */
	uint64_t wait_ns;
};

/**
 * Holds the timeline to the host's monotonic clock or, at full speed, only to what a peer on the
 * network needs. Harts run for `step_ns` between two calls.
 */
void fulmine_chip_pace(struct fulmine_chip *chip, uint64_t host_ns, bool full_speed,
		       uint64_t step_ns, struct fulmine_pace *pace);

/** Whether keys that go into the UART's empty FIFO now will be read, by interrupt or by polling. */
bool fulmine_chip_takes_keys(const struct fulmine_chip *chip, bool by_interrupt);

/** A debugger has had the harts stopped. As on silicon, that ends a wfi, or one that comes next. */
void fulmine_chip_rouse(struct fulmine_chip *chip);

/** An Ethernet frame leaves the board or reaches it. */
void fulmine_chip_traffic(struct fulmine_chip *chip, uint64_t host_ns, bool leaves,
			  const uint8_t *frame, size_t length);

#endif /* FULMINE_FEED_H */
