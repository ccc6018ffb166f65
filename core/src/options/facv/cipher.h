/* SPDX-License-Identifier: Apache-2.0 */
/* FAC-V's block cipher: a key expansion into registers, and rounds that are clocked. */
#ifndef CORE_FACV_CIPHER_H
#define CORE_FACV_CIPHER_H

#include "core.h"

#pragma GCC visibility push(hidden)

#define FACV_BLOCK_WORDS   4
#define FACV_MAX_KEY_WORDS 8
#define FACV_MAX_ROUNDS    14

struct facv_cipher {
	uint32_t rounds; /* 0 without a key */
	/* In order of use. `decrypt` is for FIPS 197's equivalent inverse cipher. */
	uint8_t encrypt[FACV_MAX_ROUNDS + 1][FULMINE_AES_BLOCK];
	uint8_t decrypt[FACV_MAX_ROUNDS + 1][FULMINE_AES_BLOCK];
};

/* Takes a key of 4, 6 or 8 words. Returns the cycles. */
uint32_t facv_cipher_expand(struct facv_cipher *cipher, const uint32_t *key, uint32_t words);

/* Passes a block through `stages` rounds of logic in a row until it is done. Returns the cycles. */
uint32_t facv_cipher_run(const struct facv_cipher *cipher, uint32_t stages, bool decrypt,
			 uint8_t state[FULMINE_AES_BLOCK]);

#pragma GCC visibility pop

#endif /* CORE_FACV_CIPHER_H */
