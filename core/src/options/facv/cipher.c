/* SPDX-License-Identifier: Apache-2.0 */
/* The logic of one round is the kernels' fulmine_aes_round(). Names are those of FIPS 197. */
#include "cipher.h"

#include <string.h>

#include "constants.h"

static const uint8_t no_key[FULMINE_AES_BLOCK];

/* With four equal columns ShiftRows changes nothing, so a last round is SubBytes alone. */
static uint32_t sub_word(uint32_t word)
{
	uint32_t state[FACV_BLOCK_WORDS] = {word, word, word, word};

	fulmine_aes_round(no_key, false, true, (uint8_t *)state, (uint8_t *)state, 1);
	return state[0];
}

/* An inverse round undoes a last round, and adds InvMixColumns. */
static void inverse_mix_columns(uint8_t state[FULMINE_AES_BLOCK])
{
	fulmine_aes_round(no_key, false, true, state, state, 1);
	fulmine_aes_round(no_key, true, false, state, state, 1);
}

uint32_t facv_cipher_expand(struct facv_cipher *cipher, const uint32_t *key, uint32_t words)
{
	static const uint8_t rcon[] = {0x01, 0x02, 0x04, 0x08, 0x10, 0x20, 0x40, 0x80, 0x1b, 0x36};
	uint32_t schedule[(FACV_MAX_ROUNDS + 1) * FACV_BLOCK_WORDS] = {0};
	uint32_t rounds = words + 6;

	memcpy(schedule, key, words * sizeof(*key));
	for (uint32_t i = words; i < (rounds + 1) * FACV_BLOCK_WORDS; i++) {
		uint32_t word = schedule[i - 1];

		if (i % words == 0) {
			word = sub_word(word >> 8 | word << 24) ^ rcon[i / words - 1];
		} else if (words == FACV_MAX_KEY_WORDS && i % words == 4) {
			word = sub_word(word);
		}
		schedule[i] = schedule[i - words] ^ word;
	}
	memcpy(cipher->encrypt, schedule, sizeof(schedule));
	for (uint32_t round = 0; round <= rounds; round++) {
		memcpy(cipher->decrypt[round], cipher->encrypt[rounds - round], FULMINE_AES_BLOCK);
		if (round != 0 && round != rounds) {
			inverse_mix_columns(cipher->decrypt[round]);
		}
	}
	cipher->rounds = rounds;
	return rounds * FACV_ROUND_KEY_CYCLES;
}

uint32_t facv_cipher_run(const struct facv_cipher *cipher, uint32_t stages, bool decrypt,
			 uint8_t state[FULMINE_AES_BLOCK])
{
	const uint8_t(*keys)[FULMINE_AES_BLOCK] = decrypt ? cipher->decrypt : cipher->encrypt;
	uint32_t round = 0;
	uint32_t cycles = 0;

	/* The first AddRoundKey lies on the way into the state register, and takes no cycle. */
	for (size_t i = 0; i < FULMINE_AES_BLOCK; i++) {
		state[i] ^= keys[0][i];
	}
	for (; round < cipher->rounds; cycles++) {
		for (uint32_t stage = 0; stage < stages && round < cipher->rounds; stage++) {
			round++;
			fulmine_aes_round(keys[round], decrypt, round == cipher->rounds, state,
					  state, 1);
		}
	}
	return cycles;
}
