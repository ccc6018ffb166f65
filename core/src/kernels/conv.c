/* SPDX-License-Identifier: Apache-2.0 */
/* Splits a pass into lanes, and gives each to the fastest path that can take it. */
#include "conv_path.h"

const struct fulmine_conv_path *fulmine_conv_path(unsigned rank)
{
	static const struct fulmine_conv_path *const paths[] = {
#ifdef __x86_64__
		&fulmine_conv_avx512,   &fulmine_conv_avx2,
		&fulmine_conv_sse41,    &fulmine_conv_narrow,
#endif
		&fulmine_conv_portable,
	};

	for (size_t i = 0; i < sizeof(paths) / sizeof(paths[0]); i++) {
		if (paths[i]->usable() && rank-- == 0) {
			return paths[i];
		}
	}
	return NULL;
}

static void unpack_lane(const struct fulmine_conv_pass *pass, unsigned index,
			struct fulmine_conv_lane *lane)
{
	const unsigned last = pass->size - 1;
	const int sign = 1 << (pass->weight_bits - 1);
	const uint8_t *word = pass->weights;

	for (unsigned i = 0; i <= last; i++) {
		for (unsigned j = 0; j <= last; j++, word += 2) {
			const int packed = word[0] | word[1] << 8;
			const int bits = (packed >> index * pass->weight_bits) & (2 * sign - 1);

			lane->weights[pass->flip ? last - i : i][pass->flip ? last - j : j] =
				(int16_t)((bits ^ sign) - sign);
		}
	}
	lane->y_in = pass->y_in[index];
	lane->y_out = pass->y_out[index];
}

static bool overlap(const void *a, size_t a_bytes, const void *b, size_t b_bytes)
{
	return (uintptr_t)a < (uintptr_t)b + b_bytes && (uintptr_t)b < (uintptr_t)a + a_bytes;
}

/* Whether one pixel's result may be another's operand. Vectors would then change the outcome. */
static bool order_matters(const struct fulmine_conv_pass *pass,
			  const struct fulmine_conv_lane *lane)
{
	const size_t margin = pass->size - 1;
	const size_t y_bytes = (pass->height - 1) * pass->y_stride + 2 * pass->width;
	const size_t x_bytes =
		(pass->height - 1 + margin) * pass->x_stride + 2 * (pass->width + margin);
	const bool separate_y_in = lane->y_in != NULL && lane->y_in != lane->y_out;

	return (pass->height > 1 && pass->y_stride < 2 * pass->width) ||
	       overlap(lane->y_out, y_bytes, pass->x, x_bytes) ||
	       (separate_y_in && overlap(lane->y_out, y_bytes, lane->y_in, y_bytes));
}

void fulmine_conv_from(unsigned rank, const struct fulmine_conv_pass *pass)
{
	if (pass->width == 0 || pass->height == 0) {
		return;
	}
	const struct fulmine_conv_path *path = fulmine_conv_path(rank);
	const unsigned count = 16 / pass->weight_bits;
	struct fulmine_conv_lane lanes[FULMINE_CONV_MAX_MAPS];

	while (path->pixels > pass->width) {
		path = fulmine_conv_path(++rank);
	}
	for (unsigned i = 0; i < count; i++) {
		unpack_lane(pass, i, &lanes[i]);
	}
	for (const struct fulmine_conv_lane *lane = lanes; lane < lanes + count; lane++) {
		if (lane->y_out != NULL) {
			(order_matters(pass, lane) ? &fulmine_conv_portable : path)
				->run(pass, lane);
		}
	}
}

void fulmine_conv(const struct fulmine_conv_pass *pass)
{
	fulmine_conv_from(0, pass);
}
