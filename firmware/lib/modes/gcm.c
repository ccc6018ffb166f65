/* SPDX-License-Identifier: Apache-2.0 */

#include <errno.h>
#include <string.h>

#include "blocks.h"

#define COUNTER_BYTES 4

struct ghash {
	uint8_t key[BLOCK];
	uint8_t state[BLOCK];
} __attribute__((aligned(WORD)));

/* Ends GHASH over two padded strings and their lengths. hash->state has taken the first. */
static void end_ghash(struct ghash *hash, size_t first_length, const uint8_t *second,
		      size_t second_length)
{
	uint8_t bits[BLOCK];

	store_big_endian(bits, 8, (uint64_t)first_length * 8);
	store_big_endian(bits + 8, 8, (uint64_t)second_length * 8);
	fulmine_modes_ghash(hash->key, hash->state, second, second_length);
	fulmine_modes_ghash(hash->key, hash->state, bits, BLOCK);
}

static void derive_first_counter(struct ghash *hash, const struct fulmine_aead *aead,
				 uint8_t counter[BLOCK])
{
	if (aead->nonce_length == BLOCK - COUNTER_BYTES) {
		memcpy(counter, aead->nonce, aead->nonce_length);
		store_big_endian(counter + aead->nonce_length, COUNTER_BYTES, 1);
	} else {
		end_ghash(hash, 0, aead->nonce, aead->nonce_length);
		memcpy(counter, hash->state, BLOCK);
		memset(hash->state, 0, BLOCK);
	}
}

static int gcm(struct ghash *hash, const struct fulmine_block_cipher *cipher, bool encrypt,
	       const struct fulmine_aead *aead, const uint8_t *in, uint8_t *out, size_t length)
{
	uint8_t counter[BLOCK];
	uint8_t tag[BLOCK];
	int error;

	derive_first_counter(hash, aead, counter);
	fulmine_modes_ghash(hash->key, hash->state, aead->ad, aead->ad_length);
	error = fulmine_modes_ecb(cipher, true, counter, tag, BLOCK);
	increment_counter(counter, COUNTER_BYTES);

	/* The tag covers the ciphertext, so a forgery is refused before any of it is decrypted. */
	if (error == 0 && encrypt) {
		error = fulmine_modes_ctr(cipher, counter, COUNTER_BYTES, in, out, length);
	}
	if (error != 0) {
		return error;
	}
	end_ghash(hash, aead->ad_length, encrypt ? out : in, length);
	xor_bytes(tag, tag, hash->state, BLOCK);
	error = fulmine_modes_settle_tag(encrypt, aead, tag, out, length);
	if (error == 0 && !encrypt) {
		error = fulmine_modes_ctr(cipher, counter, COUNTER_BYTES, in, out, length);
	}
	return error;
}

bool fulmine_modes_gcm_allows(size_t nonce_length, size_t tag_length)
{
	return nonce_length > 0 &&
	       (tag_length == 4 || tag_length == 8 || (tag_length >= 12 && tag_length <= BLOCK));
}

int fulmine_modes_gcm(const struct fulmine_block_cipher *cipher, bool encrypt,
		      const struct fulmine_aead *aead, const uint8_t *in, uint8_t *out,
		      size_t length)
{
	struct ghash hash = {0};

	if (!fulmine_modes_gcm_allows(aead->nonce_length, aead->tag_length)) {
		return -EINVAL;
	}
	int error = fulmine_modes_ecb(cipher, true, hash.key, hash.key, BLOCK);

	if (error == 0) {
		error = gcm(&hash, cipher, encrypt, aead, in, out, length);
	}
	fulmine_modes_wipe(&hash, sizeof(hash));
	return error;
}
