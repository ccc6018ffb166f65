/* SPDX-License-Identifier: Apache-2.0 */
#include <fulmine/aes_engine.h>

#include <errno.h>

#include "operands.h"

#define BLOCK   FULMINE_MODES_BLOCK
#define COLUMNS (BLOCK / 4)
#define OPERAND (FULMINE_RECRYPTOR_ROW(OPERAND_ROW) + FULMINE_RECRYPTOR_FIRST_SLICE(2))

static void copy_bytes(volatile uint8_t *to, const volatile uint8_t *from)
{
	for (size_t i = 0; i < BLOCK; i++) {
		to[i] = from[i];
	}
}

static inline void copy_block(volatile void *to, const volatile void *from)
{
	if (((uintptr_t)to | (uintptr_t)from) % 4 != 0) {
		copy_bytes(to, from);
		return;
	}
#pragma GCC unroll 4
	for (size_t i = 0; i < COLUMNS; i++) {
		((volatile aligned_word *)to)[i] = ((const volatile aligned_word *)from)[i];
	}
}

static int load(const uint8_t *key, size_t length)
{
	if (length != BLOCK) {
		return -ENOTSUP;
	}
	fulmine_hal_recryptor_power(true);
	copy_block(OPERAND, key);
	return fulmine_hal_recryptor_start(FULMINE_RECRYPTOR_PROGRAM_AES_EXPAND);
}

static int ecb(void *unused, bool encrypt, const uint8_t *in, uint8_t *out, size_t length)
{
	uint32_t program = encrypt ? FULMINE_RECRYPTOR_PROGRAM_AES_ENCRYPT
				   : FULMINE_RECRYPTOR_PROGRAM_AES_DECRYPT;

	(void)unused;
	if (length % BLOCK != 0) {
		return -EINVAL;
	}
	for (size_t done = 0; done < length; done += BLOCK) {
		copy_block(OPERAND, in + done);

		int error = fulmine_hal_recryptor_start(program);

		if (error != 0) {
			return error;
		}
		copy_block(out + done, OPERAND);
	}
	return 0;
}

static void unload(void)
{
	fulmine_hal_recryptor_power(false);
}

const struct fulmine_aes_engine fulmine_aes_recryptor = {"recryptor", load, ecb, unload};
