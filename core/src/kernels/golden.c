/* SPDX-License-Identifier: Apache-2.0 */
#include "golden.h"

#include <fulmine/conv.h>
#include <fulmine/kernels.h>

void fulmine_golden_ecb(const uint8_t key[16], bool decrypt, const uint8_t *in, uint8_t *out,
			size_t blocks)
{
	struct fulmine_aes_key expanded;

	fulmine_aes_expand(&expanded, key);
	fulmine_aes_ecb(&expanded, decrypt, in, out, blocks);
}

void fulmine_golden_xts(const uint8_t key[32], const uint8_t unit[16], bool decrypt,
			const uint8_t *in, uint8_t *out, size_t length)
{
	struct fulmine_aes_key data_key;
	uint8_t tweak[FULMINE_AES_BLOCK];

	fulmine_golden_ecb(key + 16, false, unit, tweak, 1);
	fulmine_aes_expand(&data_key, key);
	fulmine_xts(&data_key, decrypt, tweak, in, out, length);
}

void fulmine_golden_sponge(const uint8_t key[16], const uint8_t iv[16], unsigned rate_bits,
			   unsigned rounds, bool decrypt, const uint8_t *aad, size_t aad_length,
			   const uint8_t *in, uint8_t *out, size_t length, uint8_t *tag)
{
	struct fulmine_sponge sponge;

	fulmine_sponge_init(&sponge, key, iv, rate_bits, rounds);
	fulmine_sponge_absorb(&sponge, aad, aad_length);
	fulmine_sponge_crypt(&sponge, decrypt, tag != NULL, in, out, length);
	if (tag != NULL) {
		fulmine_sponge_tag(&sponge, tag);
	}
}

static bool pack_lane(uint16_t *packed, const int16_t *weights, size_t taps, unsigned lane,
		      unsigned bits)
{
	const int limit = 1 << (bits - 1);

	for (size_t i = 0; i < taps; i++) {
		if (weights[i] < -limit || weights[i] >= limit) {
			return false;
		}
		packed[i] |= (uint16_t)((weights[i] & (2 * limit - 1)) << lane * bits);
	}
	return true;
}

bool fulmine_golden_hwce(const int16_t *x, const int16_t *w, int16_t *y, size_t inputs,
			 size_t outputs, size_t height, size_t width, unsigned size,
			 unsigned weight_bits, unsigned qf, bool is_unsigned, bool flip)
{
	const unsigned lanes = 16 / weight_bits;
	const size_t taps = size * size;
	const struct fulmine_conv_pass common = {
		.width = width - size + 1,
		.height = height - size + 1,
		.x_stride = width * sizeof(*x),
		.y_stride = (width - size + 1) * sizeof(*y),
		.size = size,
		.weight_bits = weight_bits,
		.qf = qf,
		.is_unsigned = is_unsigned,
		.flip = flip,
	};

	for (size_t first = 0; first < outputs; first += lanes) {
		for (size_t input = 0; input < inputs; input++) {
			uint16_t packed[FULMINE_CONV_MAX_SIZE * FULMINE_CONV_MAX_SIZE] = {0};
			struct fulmine_conv_pass pass = common;

			for (unsigned lane = 0; lane < lanes && first + lane < outputs; lane++) {
				const size_t output = first + lane;
				const int16_t *filter = w + (output * inputs + input) * taps;

				if (!pack_lane(packed, filter, taps, lane, weight_bits)) {
					return false;
				}
				pass.y_out[lane] = y + output * pass.height * pass.width;
				pass.y_in[lane] = pass.y_out[lane];
			}
			pass.x = x + input * height * width;
			pass.weights = packed;
			fulmine_conv(&pass);
		}
	}
	return true;
}
