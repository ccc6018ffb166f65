/* SPDX-License-Identifier: Apache-2.0 */
/* The shape of Recryptor's bank, and its commands. The core and the firmware share this folder. */
#ifndef FULMINE_RECRYPTOR_COMMANDS_H
#define FULMINE_RECRYPTOR_COMMANDS_H

#include <stdint.h>

#include <fulmine/regs/map.h>
#include <fulmine/regs/recryptor.h>

#define FULMINE_RECRYPTOR_ROWS   128
#define FULMINE_RECRYPTOR_SLICES 16 /* of 32 bits in a row, lowest first */
#define FULMINE_RECRYPTOR_LANES  5  /* of 64 bits in sub-banks 0 and 1 */

/** For firmware: the slices of a row. They are plain memory, whether Recryptor is on or off. */
#define FULMINE_RECRYPTOR_ROW(row)                                                                 \
	((volatile uint32_t *)FULMINE_CRYPTO_SRAM_BASE + FULMINE_RECRYPTOR_SLICES * (row))

/* The rows below this are the application's. The HAL's operands start here. */
#define FULMINE_RECRYPTOR_USER_ROWS 90
/* Programs overwrite the rows from this one up. */
#define FULMINE_RECRYPTOR_SCRATCH_ROW 95

/* Sub-banks of 256, 64, 128 and 64 bits. Neighbours may be joined with `|`. */
#define FULMINE_RECRYPTOR_BANK(n)   (1u << (n))
#define FULMINE_RECRYPTOR_ALL_BANKS 0xfu
/* Where a sub-bank begins. That of "sub-bank 4" is the row's end. */
#define FULMINE_RECRYPTOR_FIRST_SLICE(n)                                                           \
	((n) == 0 ? 0u : (n) == 1 ? 8u : (n) == 2 ? 10u : (n) == 3 ? 14u : 16u)

/** A write to the decoder. The macros below are initialisers for it. */
struct fulmine_recryptor_command {
	uint32_t offset; /* FULMINE_RECRYPTOR_COMPUTE to FULMINE_RECRYPTOR_START */
	uint32_t word;
};

#define FULMINE_RECRYPTOR_PUT(field, value)                                                        \
	((uint32_t)(value) << FULMINE_RECRYPTOR_##field##_SHIFT & FULMINE_RECRYPTOR_##field##_MASK)
#define FULMINE_RECRYPTOR_GET(field, word)                                                         \
	((FULMINE_RECRYPTOR_##field##_MASK & (word)) >> FULMINE_RECRYPTOR_##field##_SHIFT)

/* What COMPUTE and NARROW have in common. */
#define FULMINE_RECRYPTOR_OPERATION(to, a, logic, b, shift)                                        \
	(FULMINE_RECRYPTOR_PUT(COMPUTE_TO, to) | FULMINE_RECRYPTOR_PUT(COMPUTE_A, a) |             \
	 FULMINE_RECRYPTOR_PUT(COMPUTE_B, b) | FULMINE_RECRYPTOR_PUT(COMPUTE_LOGIC, logic) |       \
	 FULMINE_RECRYPTOR_PUT(COMPUTE_SHIFTER, shift))

/* clang-format off */

/** to = shift(a logic b), with bare names such as XOR and LS4, or NONE for no shift. */
#define FULMINE_RECRYPTOR_DO_COMPUTE(banks, to, a, logic, b, shift)                                \
	{FULMINE_RECRYPTOR_COMPUTE,                                                                \
	 FULMINE_RECRYPTOR_PUT(COMPUTE_BANKS, banks) |                                             \
	 FULMINE_RECRYPTOR_OPERATION(to, a, FULMINE_RECRYPTOR_LOGIC_##logic, b,                    \
				     FULMINE_RECRYPTOR_SHIFT_##shift)}

/** The same, but only one slice is written. */
#define FULMINE_RECRYPTOR_DO_NARROW(slice, to, a, logic, b, shift)                                 \
	{FULMINE_RECRYPTOR_NARROW,                                                                 \
	 FULMINE_RECRYPTOR_PUT(NARROW_SLICE, slice) |                                              \
	 FULMINE_RECRYPTOR_OPERATION(to, a, FULMINE_RECRYPTOR_LOGIC_##logic, b,                    \
				     FULMINE_RECRYPTOR_SHIFT_##shift)}

/** Rotates a lane of row `a`. Without `read`, it takes the row that the rotator last read. */
#define FULMINE_RECRYPTOR_DO_ROTATE(to, to_lane, a, from_lane, bits, read)                         \
	{FULMINE_RECRYPTOR_ROTATE,                                                                 \
	 FULMINE_RECRYPTOR_PUT(ROTATE_TO, to) | FULMINE_RECRYPTOR_PUT(ROTATE_TO_LANE, to_lane) |   \
	 FULMINE_RECRYPTOR_PUT(ROTATE_A, a) | FULMINE_RECRYPTOR_PUT(ROTATE_FROM_LANE, from_lane) | \
	 FULMINE_RECRYPTOR_PUT(ROTATE_BITS, bits) | ((read) ? FULMINE_RECRYPTOR_ROTATE_READ : 0)}

/** AES's S-box, on the slices of sub-bank 2 that have their bit in `slices`. */
#define FULMINE_RECRYPTOR_DO_SUBSTITUTE(slices, to, a, inverse)                                    \
	{FULMINE_RECRYPTOR_SUBSTITUTE,                                                             \
	 FULMINE_RECRYPTOR_PUT(SUBSTITUTE_SLICES, slices) |                                        \
	 FULMINE_RECRYPTOR_PUT(SUBSTITUTE_TO, to) | FULMINE_RECRYPTOR_PUT(SUBSTITUTE_A, a) |       \
	 ((inverse) ? FULMINE_RECRYPTOR_SUBSTITUTE_INVERSE : 0)}

/** Runs a FULMINE_RECRYPTOR_PROGRAM_* on these rows. */
#define FULMINE_RECRYPTOR_DO_START(program, to, a, b)                                              \
	{FULMINE_RECRYPTOR_START,                                                                  \
	 FULMINE_RECRYPTOR_PUT(START_PROGRAM, program) | FULMINE_RECRYPTOR_PUT(START_TO, to) |     \
	 FULMINE_RECRYPTOR_PUT(START_A, a) | FULMINE_RECRYPTOR_PUT(START_B, b)}

/* clang-format on */

#endif /* FULMINE_RECRYPTOR_COMMANDS_H */
