/* SPDX-License-Identifier: Apache-2.0 */
/* AES's key schedule (FIPS 197), which runs on the hart, and the engine over programs/aes.hask. */
#include <errno.h>
#include <string.h>

#include <fulmine/aes_engine.h>

#include "programs/aes.h"

#define COLUMNS    4
#define MAX_ROUNDS 14

/* The direction is not known until ecb(), so the round keys wait here. */
static struct {
	uint32_t words[COLUMNS * (MAX_ROUNDS + 1)];
	size_t rounds; /* 0 without a key */
	bool in_array;
} schedule;

static uint32_t rotate_right(uint32_t word, unsigned int bits)
{
	return word >> bits | word << (32 - bits);
}

static uint32_t substitute(uint32_t word)
{
	return aes_sbox[word & 0xff] | aes_sbox[word >> 8 & 0xff] << 8 |
	       aes_sbox[word >> 16 & 0xff] << 16 | (uint32_t)aes_sbox[word >> 24] << 24;
}

/* Each of the four bytes times x. */
static uint32_t doubled(uint32_t word)
{
	return (word & 0x7f7f7f7f) << 1 ^ (word >> 7 & 0x01010101) * 0x1b;
}

/* InvMixColumns is a multiplication by 4x^2 + 5, and then MixColumns. */
static uint32_t unmix(uint32_t column)
{
	column ^= doubled(doubled(column ^ rotate_right(column, 16)));

	uint32_t pairs = column ^ rotate_right(column, 8);

	return doubled(pairs) ^ rotate_right(column, 8) ^ rotate_right(pairs, 16);
}

static int load(const uint8_t *key, size_t length)
{
	size_t key_words = length / sizeof(uint32_t);
	uint32_t *words = schedule.words;
	uint32_t constant = 1;

	if (length != 16 && length != 24 && length != 32) {
		return -ENOTSUP;
	}
	schedule.rounds = key_words + 6;
	schedule.in_array = false;
	memcpy(words, key, length);
	for (size_t i = key_words; i < COLUMNS * (schedule.rounds + 1); i++) {
		uint32_t word = words[i - 1];

		if (i % key_words == 0) {
			word = substitute(rotate_right(word, 8)) ^ constant;
			constant = doubled(constant);
		} else if (key_words == 8 && i % key_words == 4) {
			word = substitute(word);
		}
		words[i] = words[i - key_words] ^ word;
	}
	return 0;
}

static int write_keys(bool encrypt)
{
	uint32_t keys[MAX_ROUNDS + 1];
	size_t rounds = schedule.rounds;
	int error = 0;

	for (size_t column = 0; column < COLUMNS && error == 0; column++) {
		for (size_t round = 0; round <= rounds; round++) {
			uint32_t word =
				schedule.words[COLUMNS * (encrypt ? round : rounds - round) +
					       column];

			keys[round] = encrypt || round == 0 || round == rounds ? word : unmix(word);
		}
		error = fulmine_hal_hask_write(1u << column, AES_KEYS, keys,
					       (rounds + 1) * sizeof(keys[0]));
	}
	fulmine_modes_wipe(keys, sizeof(keys));
	return error;
}

static int ecb(void *unused, bool encrypt, const uint8_t *in, uint8_t *out, size_t length)
{
	static const struct fulmine_hask_program *const programs[][2] = {
		{&aes_128_decrypt, &aes_128_encrypt},
		{&aes_192_decrypt, &aes_192_encrypt},
		{&aes_256_decrypt, &aes_256_encrypt},
	};
	int error = 0;

	(void)unused;
	if (schedule.rounds == 0) {
		return -ENOENT;
	}
	if (length % FULMINE_MODES_BLOCK != 0) {
		return -EINVAL;
	}

	const struct fulmine_hask_program *program = programs[(schedule.rounds - 10) / 2][encrypt];

	if (fulmine_hal_hask_loaded() != program) {
		schedule.in_array = false;
		error = fulmine_hal_hask_load(program);
	}
	if (error == 0 && !schedule.in_array) {
		error = write_keys(encrypt);
		schedule.in_array = error == 0;
	}
	return error != 0 ? error : fulmine_hal_hask_run(in, out, length / FULMINE_MODES_BLOCK);
}

static void unload(void)
{
	fulmine_hal_hask_unload();
	fulmine_modes_wipe(&schedule, sizeof(schedule));
}

const struct fulmine_aes_engine fulmine_aes_hask = {
	.name = "hask",
	.load = load,
	.ecb = ecb,
	.unload = unload,
};
