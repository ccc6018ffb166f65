/* SPDX-License-Identifier: Apache-2.0 */

#ifndef FULMINE_MODES_BLOCKS_H_
#define FULMINE_MODES_BLOCKS_H_

#include <fulmine/modes.h>

#define BLOCK FULMINE_MODES_BLOCK

typedef uint32_t __attribute__((may_alias)) word;

#define WORD  sizeof(word)
#define WORDS (BLOCK / WORD)

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "bytes are read and written as words");

static inline size_t at_most(size_t value, size_t limit)
{
	return value < limit ? value : limit;
}

/* Outside L1 a byte waits as long as a word, so bytes are the last resort. */
static inline uint32_t load_word(const uint8_t *at)
{
	if ((uintptr_t)at % WORD == 0) {
		return *(const word *)at;
	}
	return at[0] | at[1] << 8 | at[2] << 16 | (uint32_t)at[3] << 24;
}

/* Without Zbb, the compiler's own is a call. */
static inline uint32_t swap_bytes(uint32_t value)
{
	return value << 24 | (value & 0xff00) << 8 | (value >> 8 & 0xff00) | value >> 24;
}

static inline void xor_bytes(uint8_t *out, const uint8_t *a, const uint8_t *b, size_t length)
{
	size_t i = 0;

	if (((uintptr_t)out | (uintptr_t)a | (uintptr_t)b) % WORD == 0) {
		for (; i + BLOCK <= length; i += BLOCK) {
#pragma GCC unroll 4
			for (size_t j = 0; j < WORDS; j++) {
				((word *)(out + i))[j] =
					((const word *)(a + i))[j] ^ ((const word *)(b + i))[j];
			}
		}
	}
	while (i < length) {
		if ((uintptr_t)(out + i) % WORD == 0 && length - i >= WORD) {
			*(word *)(out + i) = load_word(a + i) ^ load_word(b + i);
			i += WORD;
		} else {
			out[i] = a[i] ^ b[i];
			i++;
		}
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

static inline int run_batch(const struct fulmine_block_cipher *cipher, bool encrypt, size_t length)
{
	return cipher->ecb(cipher->key, encrypt, cipher->batch, cipher->batch, length);
}

#endif /* FULMINE_MODES_BLOCKS_H_ */
