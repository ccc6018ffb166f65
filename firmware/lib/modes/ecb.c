/* SPDX-License-Identifier: Apache-2.0 */

#include <errno.h>
#include <string.h>

#include "blocks.h"

int fulmine_modes_ecb(const struct fulmine_block_cipher *cipher, bool encrypt, const uint8_t *in,
		      uint8_t *out, size_t length)
{
	int error = 0;

	if (length % BLOCK != 0) {
		return -EINVAL;
	}
	for (size_t done = 0; done < length; done += cipher->batch_size) {
		size_t size = at_most(length - done, cipher->batch_size);

		memcpy(cipher->batch, in + done, size);
		error = run_batch(cipher, encrypt, size);
		if (error != 0) {
			break;
		}
		memcpy(out + done, cipher->batch, size);
	}
	fulmine_modes_wipe(cipher->batch, at_most(length, cipher->batch_size));
	return error;
}
