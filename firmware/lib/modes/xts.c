/* SPDX-License-Identifier: Apache-2.0 */

#include <errno.h>
#include <string.h>

#include "blocks.h"

#define BATCH FULMINE_MODES_BATCH

/* x^128 = x^7 + x^2 + x + 1 */
#define REDUCTION 0x87U

struct mask {
	uint32_t words[WORDS];
};

static inline struct mask following(struct mask mask)
{
	const uint32_t *w = mask.words;

	return (struct mask){{w[0] << 1 ^ (w[3] >> 31) * REDUCTION, w[1] << 1 | w[0] >> 31,
			      w[2] << 1 | w[1] >> 31, w[3] << 1 | w[2] >> 31}};
}

/* Transforms whole blocks, and leaves in mask that of the block after them. */
static int masked_ecb(const struct fulmine_block_cipher *cipher, bool encrypt, struct mask *mask,
		      const uint8_t *in, uint8_t *out, size_t length)
{
	struct mask masks[BATCH / BLOCK];
	struct mask next = *mask;
	int error = 0;

	for (size_t done = 0; done < length && error == 0; done += BATCH) {
		size_t size = at_most(length - done, BATCH);
		uint8_t *batch = out + done;

		for (size_t i = 0; i < size / BLOCK; i++) {
			masks[i] = next;
			next = following(next);
		}
		xor_bytes(batch, in + done, (uint8_t *)masks, size);
		error = cipher->ecb(cipher->key, encrypt, batch, batch, size);
		xor_bytes(batch, batch, (uint8_t *)masks, size);
	}
	*mask = next;
	fulmine_modes_wipe(masks, at_most(length, BATCH));
	return error;
}

/* The last whole block and the tail after it. Decryption uses their two masks in reverse. */
static int steal(const struct fulmine_block_cipher *cipher, bool encrypt, struct mask *mask,
		 const uint8_t *in, uint8_t *out, size_t tail)
{
	struct mask next = following(*mask);
	uint8_t block[BLOCK];
	int error = masked_ecb(cipher, encrypt, encrypt ? mask : &next, in, block, BLOCK);

	if (error != 0) {
		return error;
	}
	for (size_t i = 0; i < tail; i++) {
		uint8_t byte = in[BLOCK + i];

		out[BLOCK + i] = block[i];
		block[i] = byte;
	}
	return masked_ecb(cipher, encrypt, encrypt ? &next : mask, block, out, BLOCK);
}

int fulmine_modes_xts(const struct fulmine_block_cipher *cipher, bool encrypt, uint8_t mask[BLOCK],
		      const uint8_t *in, uint8_t *out, size_t length)
{
	size_t tail = length % BLOCK;
	size_t body = tail == 0 ? length : length - tail - BLOCK;
	struct mask words;

	memcpy(&words, mask, BLOCK);
	if (length < BLOCK ||
	    (words.words[0] | words.words[1] | words.words[2] | words.words[3]) == 0) {
		return -EINVAL;
	}
	int error = masked_ecb(cipher, encrypt, &words, in, out, body);

	if (error == 0 && tail > 0) {
		error = steal(cipher, encrypt, &words, in + body, out + body, tail);
		words = (struct mask){0};
	}
	memcpy(mask, &words, BLOCK);
	return error;
}
