/* SPDX-License-Identifier: Apache-2.0 */

#include <errno.h>
#include <string.h>

#include "blocks.h"

static bool counter_repeats(size_t counter_bytes, size_t length)
{
	return length > 0 && counter_bytes < sizeof(length) &&
	       ((length - 1) / BLOCK) >> (8 * counter_bytes) != 0;
}

int fulmine_modes_ctr(const struct fulmine_block_cipher *cipher, const uint8_t first[BLOCK],
		      size_t counter_bytes, const uint8_t *in, uint8_t *out, size_t length)
{
	uint8_t counter[BLOCK];
	uint8_t stream[BATCH];
	int error = 0;

	if (counter_bytes < 1 || counter_bytes > BLOCK || counter_repeats(counter_bytes, length)) {
		return -EINVAL;
	}
	memcpy(counter, first, BLOCK);
	for (size_t done = 0; done < length; done += BATCH) {
		size_t size = at_most(length - done, BATCH);
		size_t filled;

		for (filled = 0; filled < size; filled += BLOCK) {
			memcpy(stream + filled, counter, BLOCK);
			increment_counter(counter, counter_bytes);
		}
		error = cipher->ecb(cipher->key, true, stream, stream, filled);
		if (error != 0) {
			break;
		}
		xor_bytes(out + done, in + done, stream, size);
	}
	fulmine_modes_wipe(stream, sizeof(stream));
	return error;
}
