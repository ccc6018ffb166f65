/* SPDX-License-Identifier: Apache-2.0 */
/* The choice of an AES path, and the part of XTS that all paths share. */
#include "aes_path.h"

const struct fulmine_aes_path *fulmine_aes_path(unsigned rank)
{
	static const struct fulmine_aes_path *const paths[] = {
#ifdef __x86_64__
		&fulmine_aes_avx512,
		&fulmine_aes_avx2,
		&fulmine_aes_ni,
#endif
		&fulmine_aes_portable,
	};

	for (size_t i = 0; i < sizeof(paths) / sizeof(paths[0]); i++) {
		if (paths[i]->usable() && rank-- == 0) {
			return paths[i];
		}
	}
	return NULL;
}

void fulmine_aes_ecb(const struct fulmine_aes_key *key, bool decrypt, const uint8_t *in,
		     uint8_t *out, size_t blocks)
{
	fulmine_aes_path(0)->ecb(key, decrypt, in, out, blocks);
}

void fulmine_aes_round(const uint8_t round_key[16], bool decrypt, bool last, const uint8_t *in,
		       uint8_t *out, size_t blocks)
{
	fulmine_aes_path(0)->round(round_key, decrypt, last, in, out, blocks);
}

/* The last whole block and the `tail` bytes after it (IEEE 1619, 5.3.2 and 5.4.2). */
static void steal_ciphertext(const struct fulmine_aes_path *path, const struct fulmine_aes_key *key,
			     bool decrypt, uint8_t tweak[16], const uint8_t *in, uint8_t *out,
			     size_t tail)
{
	uint8_t tweaks[2][FULMINE_AES_BLOCK];
	uint8_t first[FULMINE_AES_BLOCK];
	uint8_t second[FULMINE_AES_BLOCK];

	for (unsigned i = 0; i < 2; i++) {
		/* Decryption uses the two tweaks in the opposite order. */
		memcpy(tweaks[decrypt ? 1 - i : i], tweak, FULMINE_AES_BLOCK);
		xts_next_tweak(tweak);
	}
	path->xex(key, decrypt, tweaks[0], in, first, 1);
	memcpy(second, first, FULMINE_AES_BLOCK);
	memcpy(second, in + FULMINE_AES_BLOCK, tail);
	path->xex(key, decrypt, tweaks[1], second, out, 1);
	memcpy(out + FULMINE_AES_BLOCK, first, tail);
}

void fulmine_xts_on(const struct fulmine_aes_path *path, const struct fulmine_aes_key *data_key,
		    bool decrypt, uint8_t tweak[16], const uint8_t *in, uint8_t *out, size_t length)
{
	if (length < FULMINE_AES_BLOCK) {
		return;
	}
	const size_t tail = length % FULMINE_AES_BLOCK;
	const size_t blocks = length / FULMINE_AES_BLOCK - (tail ? 1 : 0);
	const size_t done = blocks * FULMINE_AES_BLOCK;

	path->xex(data_key, decrypt, tweak, in, out, blocks);
	if (tail) {
		steal_ciphertext(path, data_key, decrypt, tweak, in + done, out + done, tail);
	}
}

void fulmine_xts(const struct fulmine_aes_key *data_key, bool decrypt, uint8_t tweak[16],
		 const uint8_t *in, uint8_t *out, size_t length)
{
	fulmine_xts_on(fulmine_aes_path(0), data_key, decrypt, tweak, in, out, length);
}
