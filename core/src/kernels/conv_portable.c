/* SPDX-License-Identifier: Apache-2.0 */
/* The convolution pixel by pixel, in 64 bits: the definition that the vector paths must equal. */
#include "conv_path.h"

static int32_t pixel_value(const struct fulmine_conv_pass *pass, uint16_t word)
{
	return pass->is_unsigned ? word : (int16_t)word;
}

static int32_t load_pixel(const struct fulmine_conv_pass *pass, const uint8_t *bytes)
{
	return pixel_value(pass, (uint16_t)(bytes[0] | bytes[1] << 8));
}

static void store_clamped(const struct fulmine_conv_pass *pass, uint8_t *bytes, int64_t value)
{
	const int64_t low = pass->is_unsigned ? 0 : INT16_MIN;
	const int64_t high = pass->is_unsigned ? UINT16_MAX : INT16_MAX;
	const uint16_t word = (uint16_t)(value < low ? low : value > high ? high : value);

	bytes[0] = (uint8_t)word;
	bytes[1] = (uint8_t)(word >> 8);
}

static int64_t sum_of_products(const struct fulmine_conv_pass *pass,
			       const struct fulmine_conv_lane *lane, const uint8_t *window)
{
	int64_t sum = 0;

	for (unsigned i = 0; i < pass->size; i++) {
		for (unsigned j = 0; j < pass->size; j++) {
			const int64_t x = load_pixel(pass, window + i * pass->x_stride + 2 * j);

			sum += x * lane->weights[i][j];
		}
	}
	return sum;
}

static void run(const struct fulmine_conv_pass *pass, const struct fulmine_conv_lane *lane)
{
	const int64_t half = pass->qf ? INT64_C(1) << (pass->qf - 1) : 0;
	const uint8_t *x = pass->x;

	for (size_t line = 0; line < pass->height; line++) {
		for (size_t column = 0; column < pass->width; column++) {
			const uint8_t *window = x + line * pass->x_stride + 2 * column;
			const size_t at = line * pass->y_stride + 2 * column;
			const int64_t y = lane->y_in ? load_pixel(pass, lane->y_in + at)
						     : pixel_value(pass, pass->y_constant);
			const int64_t sum = sum_of_products(pass, lane, window);

			/* GCC and Clang shift signed numbers arithmetically, which floors. */
			store_clamped(pass, lane->y_out + at, y + ((sum + half) >> pass->qf));
		}
	}
}

static bool usable(void)
{
	return true;
}

const struct fulmine_conv_path fulmine_conv_portable = {
	.name = "portable",
	.usable = usable,
	.pixels = 1,
	.run = run,
};
