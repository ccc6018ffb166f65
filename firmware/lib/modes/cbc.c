/* SPDX-License-Identifier: Apache-2.0 */

#include <errno.h>
#include <string.h>

#include "blocks.h"

/* CBC encryption, which without an output is the MAC. */
static int chain(const struct fulmine_block_cipher *cipher, uint8_t state[BLOCK], const uint8_t *in,
		 uint8_t *out, size_t length)
{
	uint8_t *block = memcpy(cipher->batch, state, BLOCK);
	int error = 0;

	for (size_t done = 0; done < length; done += BLOCK) {
		xor_bytes(block, block, in + done, at_most(length - done, BLOCK));
		error = run_batch(cipher, true, BLOCK);
		if (error != 0) {
			break;
		}
		if (out != NULL) {
			memcpy(out + done, block, BLOCK);
		}
	}
	if (error == 0) {
		memcpy(state, block, BLOCK);
	}
	fulmine_modes_wipe(block, BLOCK);
	return error;
}

static int unchain(const struct fulmine_block_cipher *cipher, uint8_t iv[BLOCK], const uint8_t *in,
		   uint8_t *out, size_t length)
{
	uint8_t *batch = cipher->batch;
	int error = 0;

	for (size_t done = 0; done < length; done += cipher->batch_size) {
		size_t size = at_most(length - done, cipher->batch_size);

		memcpy(batch, in + done, size);
		error = run_batch(cipher, false, size);
		if (error != 0) {
			break;
		}
		/* In place, the plaintext replaces ciphertext that these three still need. */
		xor_bytes(batch, batch, iv, BLOCK);
		xor_bytes(batch + BLOCK, batch + BLOCK, in + done, size - BLOCK);
		memcpy(iv, in + done + size - BLOCK, BLOCK);
		memcpy(out + done, batch, size);
	}
	fulmine_modes_wipe(batch, at_most(length, cipher->batch_size));
	return error;
}

int fulmine_modes_cbc(const struct fulmine_block_cipher *cipher, bool encrypt, uint8_t iv[BLOCK],
		      const uint8_t *in, uint8_t *out, size_t length)
{
	if (length % BLOCK != 0) {
		return -EINVAL;
	}
	return (encrypt ? chain : unchain)(cipher, iv, in, out, length);
}

int fulmine_modes_cbc_mac(const struct fulmine_block_cipher *cipher, uint8_t state[BLOCK],
			  const uint8_t *data, size_t length)
{
	return length > 0 ? chain(cipher, state, data, NULL, length) : 0;
}
