/* SPDX-License-Identifier: Apache-2.0 */

#include <errno.h>

#include "blocks.h"

static bool counter_repeats(size_t counter_bytes, size_t length)
{
	return length > 0 && counter_bytes < sizeof(length) &&
	       ((length - 1) / BLOCK) >> (8 * counter_bytes) != 0;
}

/* Writes `blocks` values of the counter, and advances it. Only its last byte changes each time. */
static void count(word *stream, size_t blocks, uint8_t counter[BLOCK], size_t counter_bytes)
{
	while (blocks > 0) {
		size_t run = at_most(blocks, 256 - counter[BLOCK - 1]);
		uint32_t first = load_word(counter);
		uint32_t second = load_word(counter + WORD);
		uint32_t third = load_word(counter + 2 * WORD);
		uint32_t last = load_word(counter + 3 * WORD);

		for (size_t i = 0; i < run; i++, stream += WORDS, last += 1U << 24) {
			stream[0] = first;
			stream[1] = second;
			stream[2] = third;
			stream[3] = last;
		}
		counter[BLOCK - 1] += run - 1;
		increment_counter(counter, counter_bytes);
		blocks -= run;
	}
}

int fulmine_modes_ctr(const struct fulmine_block_cipher *cipher, uint8_t counter[BLOCK],
		      size_t counter_bytes, const uint8_t *in, uint8_t *out, size_t length)
{
	uint8_t *stream = cipher->batch;
	int error = 0;

	if (counter_bytes < 1 || counter_bytes > BLOCK || counter_repeats(counter_bytes, length)) {
		return -EINVAL;
	}
	for (size_t done = 0; done < length; done += cipher->batch_size) {
		size_t size = at_most(length - done, cipher->batch_size);
		size_t blocks = (size + BLOCK - 1) / BLOCK;

		count((word *)stream, blocks, counter, counter_bytes);
		error = run_batch(cipher, true, blocks * BLOCK);
		if (error != 0) {
			break;
		}
		xor_bytes(out + done, in + done, stream, size);
	}
	fulmine_modes_wipe(stream, at_most(length + BLOCK - 1, cipher->batch_size) / BLOCK * BLOCK);
	return error;
}
