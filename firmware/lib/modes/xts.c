/* SPDX-License-Identifier: Apache-2.0 */

#include <errno.h>
#include <string.h>

#include "blocks.h"

/* x^128 = x^7 + x^2 + x + 1 */
#define REDUCTION 0x87U

static void advance_mask(uint8_t mask[BLOCK])
{
	unsigned int carry = (mask[BLOCK - 1] >> 7) * REDUCTION;

	for (size_t i = 0; i < BLOCK; i++) {
		unsigned int byte = mask[i];

		mask[i] = (uint8_t)(byte << 1 ^ carry);
		carry = byte >> 7;
	}
}

/* Transforms whole blocks, and leaves in mask that of the block after them. */
static int masked_ecb(const struct fulmine_block_cipher *cipher, bool encrypt, uint8_t mask[BLOCK],
		      const uint8_t *in, uint8_t *out, size_t length)
{
	uint8_t masks[BATCH];
	int error = 0;

	for (size_t done = 0; done < length && error == 0; done += BATCH) {
		size_t size = at_most(length - done, BATCH);
		uint8_t *batch = out + done;

		for (size_t i = 0; i < size; i += BLOCK) {
			memcpy(masks + i, mask, BLOCK);
			advance_mask(mask);
		}
		xor_bytes(batch, in + done, masks, size);
		error = cipher->ecb(cipher->key, encrypt, batch, batch, size);
		xor_bytes(batch, batch, masks, size);
	}
	fulmine_modes_wipe(masks, sizeof(masks));
	return error;
}

/* The last whole block and the tail after it. Decryption uses their two masks in reverse. */
static int steal(const struct fulmine_block_cipher *cipher, bool encrypt, uint8_t mask[BLOCK],
		 const uint8_t *in, uint8_t *out, size_t tail)
{
	uint8_t next[BLOCK];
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
	int error = masked_ecb(cipher, encrypt, mask, in, out, body);

	if (error == 0 && tail > 0) {
		error = steal(cipher, encrypt, mask, in + body, out + body, tail);
	}
	return error;
}
