/* SPDX-License-Identifier: Apache-2.0 */
/* HWCE's arithmetic as a pure function; docs/reference/hwce.md defines it. */
#ifndef FULMINE_CONV_H
#define FULMINE_CONV_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define FULMINE_CONV_MAX_MAPS 4
#define FULMINE_CONV_MAX_SIZE 5
#define FULMINE_CONV_MAX_QF   63

/*
 * One input map through one packed filter. Pixels and weights are 16-bit little-endian words at
 * any alignment, and strides are in bytes. The caller checks the ranges and the buffers' extents.
 */
struct fulmine_conv_pass {
	/* Of each output map. The input has `size - 1` more columns and lines. */
	size_t width;
	size_t height;

	const void *x;
	size_t x_stride;

	/* size * size words, line by line. Lane k starts at bit k * weight_bits, and is signed. */
	const void *weights;
	unsigned size;        /* 3 or 5 */
	unsigned weight_bits; /* 16, 8 or 4: 1, 2 or 4 lanes */

	/* By lane. A null y_in stands for y_constant everywhere; a null y_out skips the lane. */
	const void *y_in[FULMINE_CONV_MAX_MAPS];
	void *y_out[FULMINE_CONV_MAX_MAPS];
	size_t y_stride;
	uint16_t y_constant;

	unsigned qf;
	bool is_unsigned; /* x, y_in and y_out hold 0 to 65535 */
	bool flip;        /* turn the filter by 180 degrees: convolution, not correlation */
};

/*
 * y_out = clamp(y_in + round(sum of products / 2^qf)), with exact sums and halves rounded up.
 * Buffers may overlap in any way: the result is that of reading the weights first, and then
 * working lane by lane, line by line and pixel by pixel.
 */
void fulmine_conv(const struct fulmine_conv_pass *pass);

#endif
