/* SPDX-License-Identifier: Apache-2.0 */

#include <errno.h>
#include <string.h>

#include "blocks.h"

static int cbc_encrypt(const struct fulmine_block_cipher *cipher, uint8_t chain[BLOCK],
		       const uint8_t *in, uint8_t *out, size_t length)
{
	for (size_t done = 0; done < length; done += BLOCK) {
		xor_bytes(chain, chain, in + done, BLOCK);
		int error = encrypt_block(cipher, chain);

		if (error != 0) {
			return error;
		}
		memcpy(out + done, chain, BLOCK);
	}
	return 0;
}

static int cbc_decrypt(const struct fulmine_block_cipher *cipher, uint8_t chain[BLOCK],
		       const uint8_t *in, uint8_t *out, size_t length)
{
	/* In place, decrypting destroys the ciphertext that the following block needs. */
	uint8_t saved[BATCH];

	for (size_t done = 0; done < length; done += BATCH) {
		size_t size = at_most(length - done, BATCH);
		uint8_t *plain = out + done;

		memcpy(saved, in + done, size);
		int error = cipher->ecb(cipher->key, false, saved, plain, size);

		if (error != 0) {
			return error;
		}
		xor_bytes(plain, plain, chain, BLOCK);
		xor_bytes(plain + BLOCK, plain + BLOCK, saved, size - BLOCK);
		memcpy(chain, saved + size - BLOCK, BLOCK);
	}
	return 0;
}

int fulmine_modes_cbc(const struct fulmine_block_cipher *cipher, bool encrypt,
		      const uint8_t iv[BLOCK], const uint8_t *in, uint8_t *out, size_t length)
{
	uint8_t chain[BLOCK];

	if (length % BLOCK != 0) {
		return -EINVAL;
	}
	memcpy(chain, iv, BLOCK);
	return (encrypt ? cbc_encrypt : cbc_decrypt)(cipher, chain, in, out, length);
}
