/* SPDX-License-Identifier: Apache-2.0 */

/*
 * GHASH by integer multiplications. A table of the key's multiples would cost more in L2, and its
 * look-ups would show the key through a data cache.
 *
 * A block is four big-endian words. GCM puts x^0 in the highest bit, so shifts go the other way.
 */

/* Scheduling would spill registers to the stack, which is in L2. */
#if !defined(__clang__)
#pragma GCC optimize("no-schedule-insns")
#endif

#include <string.h>

#include "blocks.h"

#define EVERY_THIRD 0x49249249U

/*
 * The carry-less product of two 16-bit numbers. With two zeros between the bits of each factor,
 * at most six ones meet in a column, and their carries end in the gap above it.
 */
static inline uint32_t product_16(uint32_t a, uint32_t b)
{
	uint32_t a0 = a & EVERY_THIRD, a1 = a & EVERY_THIRD << 1, a2 = a & EVERY_THIRD << 2;
	uint32_t b0 = b & EVERY_THIRD, b1 = b & EVERY_THIRD << 1, b2 = b & EVERY_THIRD << 2;

	return ((a0 * b0 ^ a1 * b2 ^ a2 * b1) & EVERY_THIRD) |
	       ((a0 * b1 ^ a1 * b0 ^ a2 * b2) & EVERY_THIRD << 1) |
	       ((a0 * b2 ^ a1 * b1 ^ a2 * b0) & EVERY_THIRD << 2);
}

/* Karatsuba's three products for four, here and below. Nine copies would overflow the cache. */
__attribute__((noinline)) static uint64_t product_32(uint32_t a, uint32_t b)
{
	uint32_t high = product_16(a >> 16, b >> 16);
	uint32_t low = product_16(a & 0xffff, b & 0xffff);
	uint32_t middle = product_16((a ^ a << 16) >> 16, (b ^ b << 16) >> 16) ^ high ^ low;

	return (uint64_t)(high ^ middle >> 16) << 32 | (low ^ middle << 16);
}

struct wide {
	uint64_t high;
	uint64_t low;
};

__attribute__((always_inline)) static inline struct wide product_64(uint64_t a, uint64_t b)
{
	uint64_t high = product_32(a >> 32, b >> 32);
	uint64_t low = product_32(a, b);
	uint64_t middle = product_32(a ^ a >> 32, b ^ b >> 32) ^ high ^ low;

	return (struct wide){high ^ middle >> 32, low ^ middle << 32};
}

static inline struct wide multiply(struct wide a, struct wide b)
{
	struct wide high = product_64(a.high, b.high);
	struct wide low = product_64(a.low, b.low);
	struct wide middle = product_64(a.high ^ a.low, b.high ^ b.low);
	uint64_t both = high.low ^ low.high;

	high.low = both ^ middle.high ^ high.high;
	low.high = both ^ middle.low ^ low.low;

	/* The product has 255 bits, and x^0 belongs in the highest of 256. */
	high = (struct wide){high.high << 1 | high.low >> 63, high.low << 1 | low.high >> 63};
	low = (struct wide){low.high << 1 | low.low >> 63, low.low << 1};

	/* x^128 = x^7 + x^2 + x + 1. What these shifts push past x^127 is folded in first. */
	low.high ^= low.low << 63 ^ low.low << 62 ^ low.low << 57;
	return (struct wide){
		high.high ^ low.high ^ low.high >> 1 ^ low.high >> 2 ^ low.high >> 7,
		high.low ^ low.low ^ low.low >> 1 ^ low.low >> 2 ^ low.low >> 7 ^ low.high << 63 ^
			low.high << 62 ^ low.high << 57,
	};
}

static uint64_t load_half(const uint8_t *at)
{
	return (uint64_t)swap_bytes(load_word(at)) << 32 | swap_bytes(load_word(at + WORD));
}

void fulmine_modes_ghash(const uint8_t key[BLOCK], uint8_t state[BLOCK], const uint8_t *data,
			 size_t length)
{
	if (length == 0) {
		return;
	}

	struct wide factor = {load_half(key), load_half(key + 8)};
	struct wide sum = {load_half(state), load_half(state + 8)};
	uint32_t words[WORDS] = {0};

	for (size_t done = 0; done < length; done += BLOCK) {
		const uint8_t *block = length - done < BLOCK
					       ? memcpy(words, data + done, length - done)
					       : data + done;

		sum.high ^= load_half(block);
		sum.low ^= load_half(block + 8);
		sum = multiply(sum, factor);
	}
	words[0] = swap_bytes(sum.high >> 32);
	words[1] = swap_bytes(sum.high);
	words[2] = swap_bytes(sum.low >> 32);
	words[3] = swap_bytes(sum.low);
	memcpy(state, words, BLOCK);
}
