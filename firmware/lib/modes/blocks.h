/* SPDX-License-Identifier: Apache-2.0 */

#ifndef FULMINE_MODES_BLOCKS_H_
#define FULMINE_MODES_BLOCKS_H_

#include <fulmine/modes.h>

#define BLOCK FULMINE_MODES_BLOCK

/* Bytes given to the cipher at once: spreads an engine's set-up cost, yet fits a small stack. */
#define BATCH (16 * BLOCK)

static inline size_t at_most(size_t value, size_t limit)
{
	return value < limit ? value : limit;
}

static inline void xor_bytes(uint8_t *out, const uint8_t *a, const uint8_t *b, size_t length)
{
	typedef uint32_t __attribute__((may_alias)) word;
	size_t i = 0;

	if (((uintptr_t)out | (uintptr_t)a | (uintptr_t)b) % sizeof(word) == 0) {
		for (; i + BLOCK <= length; i += BLOCK) {
#pragma GCC unroll 4
			for (size_t j = 0; j < BLOCK / sizeof(word); j++) {
				((word *)(out + i))[j] =
					((const word *)(a + i))[j] ^ ((const word *)(b + i))[j];
			}
		}
	}
	for (; i < length; i++) {
		out[i] = a[i] ^ b[i];
	}
}

static inline void store_big_endian(uint8_t *out, size_t length, uint64_t value)
{
	while (length-- > 0) {
		out[length] = (uint8_t)value;
		value >>= 8;
	}
}

static inline void increment_counter(uint8_t block[BLOCK], size_t counter_bytes)
{
	for (size_t i = BLOCK; i > BLOCK - counter_bytes; i--) {
		if (++block[i - 1] != 0) {
			break;
		}
	}
}

static inline int encrypt_block(const struct fulmine_block_cipher *cipher, uint8_t block[BLOCK])
{
	return cipher->ecb(cipher->key, true, block, block, BLOCK);
}

#endif /* FULMINE_MODES_BLOCKS_H_ */
