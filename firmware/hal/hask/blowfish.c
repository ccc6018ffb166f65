/* SPDX-License-Identifier: Apache-2.0 */
/* Blowfish's key schedule: 521 encryptions on the array, whose results the hart writes back. */
#include "ciphers.h"
#include "programs/blowfish.h"

#define P_WORDS    18
#define SBOX_BYTES 4096

struct expansion {
	uint32_t p[P_WORDS];
	uint32_t halves[2];
	uint8_t block[BLOCK_SIZE];
};

static int write_p(const uint32_t p[P_WORDS])
{
	return fulmine_hal_hask_write(blowfish.snps, BLOWFISH_P, p, P_WORDS * sizeof(p[0]));
}

/* Encrypts the block again, and makes its halves the two words at this address. */
static int replace(uint8_t block[BLOCK_SIZE], uint32_t address, uint32_t halves[2])
{
	int error = fulmine_hal_hask_run(block, block, 1);

	halves[0] = big_endian(block);
	halves[1] = big_endian(block + 4);
	return error != 0 ? error
			  : fulmine_hal_hask_write(blowfish.snps, address, halves, BLOCK_SIZE);
}

static int expand(struct expansion *state, const uint8_t *key, size_t length, bool encrypt)
{
	uint32_t *p = state->p;

	for (size_t i = 0; i < P_WORDS; i++) {
		for (size_t byte = 4 * i; byte < 4 * i + 4; byte++) {
			p[i] = p[i] << 8 | key[byte % length];
		}
		p[i] ^= blowfish_p[i];
	}

	int error = write_p(p);

	for (size_t i = 0; i < P_WORDS && error == 0; i += 2) {
		error = replace(state->block, BLOWFISH_P + i * sizeof(p[0]), &p[i]);
	}
	for (size_t at = 0; at < SBOX_BYTES && error == 0; at += BLOCK_SIZE) {
		error = replace(state->block, BLOWFISH_SBOXES + at, state->halves);
	}
	if (error != 0 || encrypt) {
		return error;
	}
	for (size_t i = 0; i < P_WORDS / 2; i++) {
		uint32_t word = p[i];

		p[i] = p[P_WORDS - 1 - i];
		p[P_WORDS - 1 - i] = word;
	}
	return write_p(p);
}

int fulmine_hal_hask_blowfish(const uint8_t *key, size_t length, bool encrypt)
{
	struct expansion state = {0};
	int error = length < 4 || length > 56 ? -EINVAL : fulmine_hal_hask_load(&blowfish);

	if (error == 0) {
		error = expand(&state, key, length, encrypt);
	}
	fulmine_modes_wipe(&state, sizeof(state));
	return error;
}
