/* SPDX-License-Identifier: Apache-2.0 */
/* The permutation, and SHA-3's absorbing. A plane of five lanes has a row to itself. */
#include <fulmine/hash_engine.h>

#include "operands.h"

#define PLANES      FULMINE_RECRYPTOR_LANES
#define PLANE_WORDS (2 * FULMINE_RECRYPTOR_LANES)

static void put_state(const aligned_word *state)
{
	for (size_t y = 0; y < PLANES; y++) {
		put_words(FULMINE_RECRYPTOR_ROW(OPERAND_ROW + y), state + y * PLANE_WORDS,
			  PLANE_WORDS);
	}
}

static void get_state(aligned_word *state)
{
	for (size_t y = 0; y < PLANES; y++) {
		get_words(state + y * PLANE_WORDS, FULMINE_RECRYPTOR_ROW(OPERAND_ROW + y),
			  PLANE_WORDS);
	}
}

int fulmine_hal_recryptor_keccak(uint64_t state[25])
{
	put_state((aligned_word *)state);

	int error = fulmine_hal_recryptor_start(FULMINE_RECRYPTOR_PROGRAM_KECCAK);

	if (error == 0) {
		get_state((aligned_word *)state);
	}
	return error;
}

static uint32_t unaligned_word(const uint8_t *bytes)
{
	return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static void add_block(const uint8_t *block, size_t size)
{
	const uint8_t *end = block + size;
	bool aligned = (uintptr_t)block % 4 == 0;

	for (size_t y = 0; block < end; y++) {
		volatile uint32_t *plane = FULMINE_RECRYPTOR_ROW(OPERAND_ROW + y);

		for (size_t i = 0; i < PLANE_WORDS && block < end; i++, block += 4) {
			plane[i] ^= aligned ? *(const aligned_word *)block : unaligned_word(block);
		}
	}
}

static int absorb(uint32_t *state, const uint8_t *data, size_t length, size_t block_size)
{
	int error = 0;

	fulmine_hal_recryptor_power(true);
	put_state(state);
	for (size_t done = 0; done < length && error == 0; done += block_size) {
		add_block(data + done, block_size);
		error = fulmine_hal_recryptor_start(FULMINE_RECRYPTOR_PROGRAM_KECCAK);
	}
	get_state(state);
	fulmine_hal_recryptor_power(false);
	return error;
}

const struct fulmine_hash_engine fulmine_recryptor_sha3_224 = {FULMINE_HASH_SHA3_224, absorb};
const struct fulmine_hash_engine fulmine_recryptor_sha3_256 = {FULMINE_HASH_SHA3_256, absorb};
const struct fulmine_hash_engine fulmine_recryptor_sha3_384 = {FULMINE_HASH_SHA3_384, absorb};
const struct fulmine_hash_engine fulmine_recryptor_sha3_512 = {FULMINE_HASH_SHA3_512, absorb};
