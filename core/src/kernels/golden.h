/* SPDX-License-Identifier: Apache-2.0 */
/*
 * Whole messages and layers in one call each, for Python's `fulmine.core`, which checks the
 * arguments. It thus needs no structure's layout, and pays for one foreign call.
 */
#ifndef FULMINE_KERNELS_GOLDEN_H
#define FULMINE_KERNELS_GOLDEN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

void fulmine_golden_ecb(const uint8_t key[16], bool decrypt, const uint8_t *in, uint8_t *out,
			size_t blocks);

/* `key` is the data key and then the tweak key. */
void fulmine_golden_xts(const uint8_t key[32], const uint8_t unit[16], bool decrypt,
			const uint8_t *in, uint8_t *out, size_t length);

/* A null `tag` asks for encryption without authentication. */
void fulmine_golden_sponge(const uint8_t key[16], const uint8_t iv[16], unsigned rate_bits,
			   unsigned rounds, bool decrypt, const uint8_t *aad, size_t aad_length,
			   const uint8_t *in, uint8_t *out, size_t length, uint8_t *tag);

/*
 * Accumulates x[inputs][height][width] through w[outputs][inputs][size][size] into `y`.
 * Returns false, with `y` unfinished, if a weight does not fit in `weight_bits`.
 */
bool fulmine_golden_hwce(const int16_t *x, const int16_t *w, int16_t *y, size_t inputs,
			 size_t outputs, size_t height, size_t width, unsigned size,
			 unsigned weight_bits, unsigned qf, bool is_unsigned, bool flip);

#endif
