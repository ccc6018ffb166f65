/* SPDX-License-Identifier: Apache-2.0 */
/*
 * AES on vectors of one, two or four blocks. A batch of independent vectors hides the latency of
 * the round instruction; blocks that do not fill a batch go one at a time.
 */
#include "../aes_path.h"
#include "vector.h"

#define BLOCK         FULMINE_AES_BLOCK
#define ROUNDS        FULMINE_AES_ROUNDS
#define VECTOR_BLOCKS (VECTOR_BYTES / BLOCK)
#define BATCH         8
#define BATCH_BLOCKS  (BATCH * VECTOR_BLOCKS)

_Static_assert(BATCH == 8, "skip_batch() shifts by one byte for each block of a vector");

#if VECTOR_BITS == 128
#define V_BLOCKS(name)   _mm_##name##_si128
#define BROADCAST(block) (block)
#elif VECTOR_BITS == 256
#define V_BLOCKS(name) _mm256_##name##_epi128
#define BROADCAST      _mm256_broadcastsi128_si256
#else
#define V_BLOCKS(name) _mm512_##name##_epi128
#define BROADCAST      _mm512_broadcast_i32x4
#endif

typedef const uint8_t (*round_keys)[BLOCK];

VECTOR_INLINE __m128i load_block(const uint8_t *from)
{
	return _mm_loadu_si128((const void *)from);
}

VECTOR_INLINE void store_block(uint8_t *to, __m128i block)
{
	_mm_storeu_si128((void *)to, block);
}

VECTOR_INLINE __m128i block_round(__m128i state, __m128i key, bool decrypt, bool last)
{
	if (decrypt) {
		return last ? _mm_aesdeclast_si128(state, key) : _mm_aesdec_si128(state, key);
	}
	return last ? _mm_aesenclast_si128(state, key) : _mm_aesenc_si128(state, key);
}

VECTOR_INLINE vector vector_round(vector state, vector key, bool decrypt, bool last)
{
	if (decrypt) {
		return last ? V_BLOCKS(aesdeclast)(state, key) : V_BLOCKS(aesdec)(state, key);
	}
	return last ? V_BLOCKS(aesenclast)(state, key) : V_BLOCKS(aesenc)(state, key);
}

VECTOR_INLINE __m128i cipher_block(round_keys keys, bool decrypt, __m128i state)
{
	state ^= load_block(keys[0]);
#pragma GCC unroll 10
	for (unsigned round = 1; round <= ROUNDS; round++) {
		state = block_round(state, load_block(keys[round]), decrypt, round == ROUNDS);
	}
	return state;
}

VECTOR_INLINE void cipher_batch(round_keys keys, bool decrypt, vector states[BATCH])
{
#pragma GCC unroll 8
	for (unsigned i = 0; i < BATCH; i++) {
		states[i] ^= BROADCAST(load_block(keys[0]));
	}
#pragma GCC unroll 10
	for (unsigned round = 1; round <= ROUNDS; round++) {
		const vector key = BROADCAST(load_block(keys[round]));

#pragma GCC unroll 8
		for (unsigned i = 0; i < BATCH; i++) {
			states[i] = vector_round(states[i], key, decrypt, round == ROUNDS);
		}
	}
}

/* What the bits shifted out of each tweak, in the low half of `overflow`, add back in. */
VECTOR_INLINE vector reduce(vector overflow)
{
	return V_BLOCKS(clmulepi64)(overflow, BROADCAST(_mm_cvtsi32_si128(XTS_POLYNOMIAL)), 0);
}

/* Multiplies each tweak by x^blocks, for fewer than 64 blocks. */
VECTOR_INLINE vector skip_blocks(vector tweaks, unsigned blocks)
{
	const vector carries = V(srli_epi64)(tweaks, 64 - blocks);

	return V(slli_epi64)(tweaks, blocks) ^ V_BLOCKS(bslli)(carries, 8) ^
	       reduce(V_BLOCKS(bsrli)(carries, 8));
}

/* The same for a whole batch, which is cheaper because it shifts by whole bytes. */
VECTOR_INLINE vector skip_batch(vector tweaks)
{
#if VECTOR_BITS == 128
	/* PCLMULQDQ is slow on AMD's processors, and the integer units are idle. */
	const int top = _mm_extract_epi8(tweaks, BLOCK - 1);

	return _mm_bslli_si128(tweaks, 1) ^ _mm_cvtsi32_si128(top << 7 ^ top << 2 ^ top << 1 ^ top);
#else
	return V_BLOCKS(bslli)(tweaks, BATCH_BLOCKS / 8) ^
	       reduce(V_BLOCKS(bsrli)(tweaks, BLOCK - BATCH_BLOCKS / 8));
#endif
}

VECTOR_INLINE void ecb_with(round_keys keys, bool decrypt, const uint8_t *in, uint8_t *out,
			    size_t blocks)
{
	for (; blocks >= BATCH_BLOCKS; blocks -= BATCH_BLOCKS) {
		vector states[BATCH];

#pragma GCC unroll 8
		for (unsigned i = 0; i < BATCH; i++, in += VECTOR_BYTES) {
			states[i] = load(in);
		}
		cipher_batch(keys, decrypt, states);
#pragma GCC unroll 8
		for (unsigned i = 0; i < BATCH; i++, out += VECTOR_BYTES) {
			store(out, states[i]);
		}
	}
	for (; blocks > 0; blocks--, in += BLOCK, out += BLOCK) {
		store_block(out, cipher_block(keys, decrypt, load_block(in)));
	}
}

VECTOR_INLINE void xex_batches(round_keys keys, bool decrypt, uint8_t tweak[16], const uint8_t *in,
			       uint8_t *out, size_t batches)
{
	uint8_t first[VECTOR_BLOCKS][BLOCK];
	vector tweaks[BATCH];

	for (unsigned i = 0; i < VECTOR_BLOCKS; i++) {
		memcpy(first[i], tweak, BLOCK);
		xts_next_tweak(tweak);
	}
#pragma GCC unroll 8
	for (unsigned i = 0; i < BATCH; i++) {
		tweaks[i] = skip_blocks(load(first), i * VECTOR_BLOCKS);
	}
	for (; batches > 0; batches--) {
		vector states[BATCH];

#pragma GCC unroll 8
		for (unsigned i = 0; i < BATCH; i++, in += VECTOR_BYTES) {
			states[i] = load(in) ^ tweaks[i];
		}
		cipher_batch(keys, decrypt, states);
#pragma GCC unroll 8
		for (unsigned i = 0; i < BATCH; i++, out += VECTOR_BYTES) {
			store(out, states[i] ^ tweaks[i]);
			tweaks[i] = skip_batch(tweaks[i]);
		}
	}
	memcpy(tweak, tweaks, BLOCK);
}

VECTOR_INLINE void xex_with(round_keys keys, bool decrypt, uint8_t tweak[16], const uint8_t *in,
			    uint8_t *out, size_t blocks)
{
	const size_t batches = blocks / BATCH_BLOCKS;

	if (batches > 0) {
		xex_batches(keys, decrypt, tweak, in, out, batches);
	}
	for (size_t at = batches * BATCH_BLOCKS * BLOCK; at < blocks * BLOCK; at += BLOCK) {
		const __m128i mask = load_block(tweak);

		store_block(out + at,
			    cipher_block(keys, decrypt, load_block(in + at) ^ mask) ^ mask);
		xts_next_tweak(tweak);
	}
}

VECTOR_CODE void ecb(const struct fulmine_aes_key *key, bool decrypt, const uint8_t *in,
		     uint8_t *out, size_t blocks)
{
	if (decrypt) {
		ecb_with(key->decrypt, true, in, out, blocks);
	} else {
		ecb_with(key->encrypt, false, in, out, blocks);
	}
}

VECTOR_CODE void xex(const struct fulmine_aes_key *key, bool decrypt, uint8_t tweak[16],
		     const uint8_t *in, uint8_t *out, size_t blocks)
{
	if (decrypt) {
		xex_with(key->decrypt, true, tweak, in, out, blocks);
	} else {
		xex_with(key->encrypt, false, tweak, in, out, blocks);
	}
}

VECTOR_CODE void round_on_blocks(const uint8_t round_key[16], bool decrypt, bool last,
				 const uint8_t *in, uint8_t *out, size_t blocks)
{
	const __m128i key = load_block(round_key);

	for (; blocks > 0; blocks--, in += BLOCK, out += BLOCK) {
		store_block(out, block_round(load_block(in), key, decrypt, last));
	}
}
