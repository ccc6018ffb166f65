/* SPDX-License-Identifier: Apache-2.0 */
#include <fulmine/aes_engine.h>

#include <errno.h>

#include "operands.h"

#define BLOCK   FULMINE_MODES_BLOCK
#define COLUMNS (BLOCK / 4)
#define OPERAND (FULMINE_RECRYPTOR_ROW(OPERAND_ROW) + FULMINE_RECRYPTOR_FIRST_SLICE(2))

static inline void put_block(const uint8_t *block)
{
	if ((uintptr_t)block % 4 == 0) {
		put_words(OPERAND, (const aligned_word *)block, COLUMNS);
		return;
	}
	for (size_t i = 0; i < COLUMNS; i++) {
		OPERAND[i] = word_at(block, i);
	}
}

static inline void get_block(uint8_t *block)
{
	if ((uintptr_t)block % 4 == 0) {
		get_words((aligned_word *)block, OPERAND, COLUMNS);
		return;
	}
	for (size_t i = 0; i < BLOCK; i++) {
		block[i] = ((volatile uint8_t *)OPERAND)[i];
	}
}

static int load(const uint8_t *key, size_t length)
{
	if (length != BLOCK) {
		return -ENOTSUP;
	}
	fulmine_hal_recryptor_power(true);
	put_block(key);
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
		put_block(in + done);

		int error = fulmine_hal_recryptor_start(program);

		if (error != 0) {
			return error;
		}
		get_block(out + done);
	}
	return 0;
}

static void unload(void)
{
	fulmine_hal_recryptor_power(false);
}

const struct fulmine_aes_engine fulmine_aes_recryptor = {"recryptor", load, ecb, unload};
