/* SPDX-License-Identifier: Apache-2.0 */
/* The interchangeable implementations of AES. Tests and benchmarks name one to force it. */
#ifndef FULMINE_KERNELS_AES_PATH_H
#define FULMINE_KERNELS_AES_PATH_H

#include <fulmine/kernels.h>

#include <endian.h>
#include <string.h>

struct fulmine_aes_path {
	const char *name;
	bool (*usable)(void);
	void (*ecb)(const struct fulmine_aes_key *key, bool decrypt, const uint8_t *in,
		    uint8_t *out, size_t blocks);
	void (*round)(const uint8_t round_key[16], bool decrypt, bool last, const uint8_t *in,
		      uint8_t *out, size_t blocks);
	/* XTS on whole blocks. Advances the tweak. */
	void (*xex)(const struct fulmine_aes_key *key, bool decrypt, uint8_t tweak[16],
		    const uint8_t *in, uint8_t *out, size_t blocks);
};

extern const struct fulmine_aes_path fulmine_aes_portable;
extern const struct fulmine_aes_path fulmine_aes_ni;
extern const struct fulmine_aes_path fulmine_aes_avx2;
extern const struct fulmine_aes_path fulmine_aes_avx512;

/* The paths that this processor can run, fastest first; NULL past the last. */
const struct fulmine_aes_path *fulmine_aes_path(unsigned rank);

void fulmine_xts_on(const struct fulmine_aes_path *path, const struct fulmine_aes_key *data_key,
		    bool decrypt, uint8_t tweak[16], const uint8_t *in, uint8_t *out,
		    size_t length);

/* x^128 = x^7 + x^2 + x + 1 in the field of XTS. */
#define XTS_POLYNOMIAL 0x87

/* Multiplies a little-endian tweak by x (IEEE 1619, 5.2). */
static inline void xts_next_tweak(uint8_t tweak[16])
{
	uint64_t half[2];

	memcpy(half, tweak, sizeof(half));
	const uint64_t low = le64toh(half[0]);
	const uint64_t high = le64toh(half[1]);

	half[0] = htole64((low << 1) ^ (high >> 63) * XTS_POLYNOMIAL);
	half[1] = htole64((high << 1) | (low >> 63));
	memcpy(tweak, half, sizeof(half));
}

#endif
