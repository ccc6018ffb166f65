/* SPDX-License-Identifier: Apache-2.0 */

#include <errno.h>
#include <string.h>

#include "blocks.h"

#define COUNTER_BYTES 4
#define WORDS         4

/* x^128 = x^7 + x^2 + x + 1, in GCM's reflected bit order. */
#define REDUCTION 0xe1000000U

struct ghash {
	uint32_t key[WORDS];
	uint8_t state[BLOCK];
};

/* SP 800-38D, algorithm 1, with masks for branches so that its time does not depend on the key. */
static void ghash_multiply(struct ghash *hash)
{
	uint32_t product[WORDS] = {0};
	uint32_t v[WORDS];

	memcpy(v, hash->key, sizeof(v));
	for (size_t bit = 0; bit < 8 * BLOCK; bit++) {
		uint32_t take = 0U - ((hash->state[bit / 8] >> (7 - bit % 8)) & 1U);
		uint32_t reduce = 0U - (v[WORDS - 1] & 1U);

		for (size_t i = WORDS - 1; i > 0; i--) {
			product[i] ^= v[i] & take;
			v[i] = v[i] >> 1 | v[i - 1] << 31;
		}
		product[0] ^= v[0] & take;
		v[0] = v[0] >> 1 ^ (REDUCTION & reduce);
	}
	for (size_t i = 0; i < WORDS; i++) {
		store_big_endian(hash->state + 4 * i, 4, product[i]);
	}
}

static void ghash_absorb_padded(struct ghash *hash, const uint8_t *data, size_t length)
{
	for (size_t done = 0; done < length; done += BLOCK) {
		xor_bytes(hash->state, hash->state, data + done, at_most(length - done, BLOCK));
		ghash_multiply(hash);
	}
}

/* Leaves GHASH over two padded strings and their lengths in hash->state. */
static void ghash(struct ghash *hash, const uint8_t *first, size_t first_length,
		  const uint8_t *second, size_t second_length)
{
	uint8_t bits[BLOCK];

	store_big_endian(bits, 8, (uint64_t)first_length * 8);
	store_big_endian(bits + 8, 8, (uint64_t)second_length * 8);
	memset(hash->state, 0, BLOCK);
	ghash_absorb_padded(hash, first, first_length);
	ghash_absorb_padded(hash, second, second_length);
	ghash_absorb_padded(hash, bits, BLOCK);
}

static int ghash_set_key(struct ghash *hash, const struct fulmine_block_cipher *cipher)
{
	memset(hash, 0, sizeof(*hash));
	int error = encrypt_block(cipher, hash->state);

	for (size_t i = 0; i < BLOCK; i++) {
		hash->key[i / 4] = hash->key[i / 4] << 8 | hash->state[i];
	}
	return error;
}

static void derive_first_counter(struct ghash *hash, const struct fulmine_aead *aead,
				 uint8_t counter[BLOCK])
{
	if (aead->nonce_length == BLOCK - COUNTER_BYTES) {
		memcpy(counter, aead->nonce, aead->nonce_length);
		store_big_endian(counter + aead->nonce_length, COUNTER_BYTES, 1);
	} else {
		ghash(hash, NULL, 0, aead->nonce, aead->nonce_length);
		memcpy(counter, hash->state, BLOCK);
	}
}

static int gcm(struct ghash *hash, const struct fulmine_block_cipher *cipher, bool encrypt,
	       const struct fulmine_aead *aead, const uint8_t *in, uint8_t *out, size_t length)
{
	uint8_t counter[BLOCK];
	uint8_t tag[BLOCK];
	int error;

	derive_first_counter(hash, aead, counter);
	error = cipher->ecb(cipher->key, true, counter, tag, BLOCK);
	increment_counter(counter, COUNTER_BYTES);

	/* The tag covers the ciphertext, so a forgery is refused before any of it is decrypted. */
	if (error == 0 && encrypt) {
		error = fulmine_modes_ctr(cipher, counter, COUNTER_BYTES, in, out, length);
	}
	if (error != 0) {
		return error;
	}
	ghash(hash, aead->ad, aead->ad_length, encrypt ? out : in, length);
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
	struct ghash hash;

	if (!fulmine_modes_gcm_allows(aead->nonce_length, aead->tag_length)) {
		return -EINVAL;
	}
	int error = ghash_set_key(&hash, cipher);

	if (error == 0) {
		error = gcm(&hash, cipher, encrypt, aead, in, out, length);
	}
	fulmine_modes_wipe(&hash, sizeof(hash));
	return error;
}
