/* SPDX-License-Identifier: Apache-2.0 */

#include <errno.h>
#include <string.h>

#include "blocks.h"

/* x^128 = x^7 + x^2 + x + 1 */
#define REDUCTION 0x87U

#define WORDS (BLOCK / sizeof(uint32_t))

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a mask is copied to and from words");

static inline void advance_mask(uint32_t mask[WORDS])
{
	uint32_t carry = (mask[3] >> 31) * REDUCTION;

	mask[3] = mask[3] << 1 | mask[2] >> 31;
	mask[2] = mask[2] << 1 | mask[1] >> 31;
	mask[1] = mask[1] << 1 | mask[0] >> 31;
	mask[0] = mask[0] << 1 ^ carry;
}

/* Transforms whole blocks, and leaves in mask that of the block after them. */
static int masked_ecb(const struct fulmine_block_cipher *cipher, bool encrypt, uint32_t mask[WORDS],
		      const uint8_t *in, uint8_t *out, size_t length)
{
	uint32_t masks[BATCH / BLOCK][WORDS];
	int error = 0;

	for (size_t done = 0; done < length && error == 0; done += BATCH) {
		size_t size = at_most(length - done, BATCH);
		uint8_t *batch = out + done;

		for (size_t i = 0; i < size / BLOCK; i++) {
			memcpy(masks[i], mask, BLOCK);
			advance_mask(mask);
		}
		xor_bytes(batch, in + done, (uint8_t *)masks, size);
		error = cipher->ecb(cipher->key, encrypt, batch, batch, size);
		xor_bytes(batch, batch, (uint8_t *)masks, size);
	}
	fulmine_modes_wipe(masks, at_most(length, BATCH));
	return error;
}

/* The last whole block and the tail after it. Decryption uses their two masks in reverse. */
static int steal(const struct fulmine_block_cipher *cipher, bool encrypt, uint32_t mask[WORDS],
		 const uint8_t *in, uint8_t *out, size_t tail)
{
	uint32_t next[WORDS];
	uint8_t block[BLOCK];

	memcpy(next, mask, BLOCK);
	advance_mask(next);
	int error = masked_ecb(cipher, encrypt, encrypt ? mask : next, in, block, BLOCK);

	if (error != 0) {
		return error;
	}
	for (size_t i = 0; i < tail; i++) {
		uint8_t byte = in[BLOCK + i];

		out[BLOCK + i] = block[i];
		block[i] = byte;
	}
	return masked_ecb(cipher, encrypt, encrypt ? next : mask, block, out, BLOCK);
}

int fulmine_modes_xts(const struct fulmine_block_cipher *cipher, bool encrypt, uint8_t mask[BLOCK],
		      const uint8_t *in, uint8_t *out, size_t length)
{
	if (length < BLOCK) {
		return -EINVAL;
	}
	size_t tail = length % BLOCK;
	size_t body = tail == 0 ? length : length - tail - BLOCK;
	uint32_t words[WORDS];

	memcpy(words, mask, BLOCK);
	int error = masked_ecb(cipher, encrypt, words, in, out, body);

	if (error == 0 && tail > 0) {
		error = steal(cipher, encrypt, words, in + body, out + body, tail);
	}
	memcpy(mask, words, BLOCK);
	return error;
}
