/* SPDX-License-Identifier: Apache-2.0 */
/* How operands get into the bank and out of it. */
#ifndef FULMINE_HAL_RECRYPTOR_OPERANDS_H
#define FULMINE_HAL_RECRYPTOR_OPERANDS_H

#include <fulmine/hal/recryptor.h>

/* The first of five rows. */
#define OPERAND_ROW FULMINE_RECRYPTOR_USER_ROWS

/* A word of a caller's buffer, whatever that buffer's type. */
typedef uint32_t __attribute__((may_alias)) aligned_word;

/* Runs a FULMINE_RECRYPTOR_PROGRAM_* on the operands, whose first row takes the result. */
int fulmine_hal_recryptor_start(uint32_t program);

static inline void put_words(volatile uint32_t *slices, const aligned_word *words, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		slices[i] = words[i];
	}
}

static inline void get_words(aligned_word *words, const volatile uint32_t *slices, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		words[i] = slices[i];
	}
}

#endif /* FULMINE_HAL_RECRYPTOR_OPERANDS_H */
