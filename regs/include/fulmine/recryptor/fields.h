/* SPDX-License-Identifier: Apache-2.0 */
/* The binary fields in which Recryptor multiplies. */
#ifndef FULMINE_RECRYPTOR_FIELDS_H
#define FULMINE_RECRYPTOR_FIELDS_H

#include <stddef.h>

#include <fulmine/recryptor/commands.h>

/** The 32-bit words of an element. Bit i of word w is the coefficient of z^(32w + i). */
#define FULMINE_RECRYPTOR_WORDS(degree) (((degree) + 31) / 32)

struct fulmine_recryptor_field {
	uint32_t degree;
	uint32_t tail[3];   /* the reduction polynomial without z^degree, FIPS 186-4 D.1.3 */
	uint32_t low_bank;  /* the sub-banks that hold an element: the paper's table III */
	uint32_t high_bank; /* the last of them */
};

/** The field of a FULMINE_RECRYPTOR_PROGRAM_MULTIPLY_*, or NULL for any other program. */
static inline const struct fulmine_recryptor_field *fulmine_recryptor_field(uint32_t program)
{
	static const struct fulmine_recryptor_field fields[] = {
		{163, {1 << 7 | 1 << 6 | 1 << 3 | 1}, 1, 2},
		{233, {1, 0, 1 << (74 - 64)}, 0, 0},
		{283, {1 << 12 | 1 << 7 | 1 << 5 | 1}, 0, 1},
		{409, {1, 0, 1 << (87 - 64)}, 0, 2},
	};
	uint32_t index = program - FULMINE_RECRYPTOR_PROGRAM_MULTIPLY_163;

	return index < sizeof(fields) / sizeof(fields[0]) ? &fields[index] : NULL;
}

#endif /* FULMINE_RECRYPTOR_FIELDS_H */
