/* SPDX-License-Identifier: Apache-2.0 */
/*
 * Convolution layers with HWCE's arithmetic (docs/reference/hwce.md): signed, no padding, no kernel
 * flip. The engine, the tiler and the software give the same bits.
 */
#ifndef FULMINE_CONVOLUTION_H
#define FULMINE_CONVOLUTION_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/** Pixels from one line to the next, and from one map to the next. 0 means packed. */
struct fulmine_strides {
	uint32_t line;
	uint32_t map;
};

struct fulmine_convolution {
	const int16_t *x;
	uint16_t inputs;
	uint16_t height;
	uint16_t width;
	struct fulmine_strides x_strides;

	const uint16_t *weights; /**< From fulmine_convolution_pack(). */
	uint8_t size;            /**< 3 or 5. The output is `size` - 1 narrower and shorter. */
	uint8_t weight_bits;     /**< 16, 8 or 4. */
	uint8_t qf;              /**< Fractional bits to drop from each sum, up to 63. */

	const int16_t *y_in; /**< Laid out as y, or y itself; NULL starts from `constant`. */
	int16_t *y;
	uint16_t outputs;
	struct fulmine_strides y_strides;
	int16_t constant;
};

/** The words that the packed filters take. */
static inline size_t fulmine_convolution_words(size_t outputs, size_t inputs, unsigned int size,
					       unsigned int weight_bits)
{
	size_t lanes = 16 / weight_bits;

	return (outputs + lanes - 1) / lanes * inputs * size * size;
}

/**
 * Packs outputs × inputs × size × size weights, so that one word serves 16 / weight_bits
 * consecutive outputs. Returns 0, or -ERANGE if a weight does not fit.
 */
int fulmine_convolution_pack(uint16_t *packed, const int16_t *weights, size_t outputs,
			     size_t inputs, unsigned int size, unsigned int weight_bits);

/** Returns 0 and a copy with its strides filled in, or -EINVAL. */
int fulmine_convolution_check(const struct fulmine_convolution *layer,
			      struct fulmine_convolution *checked);

/**
 * In software: the share `part` of `parts` of a checked layer's output lines. It needs no port,
 * and suits a cluster task as it is.
 */
void fulmine_convolution_software(void *checked, unsigned int part, unsigned int parts);

/**
 * On the engine, for a layer of any size anywhere in memory, and waits. Tiles pass through the
 * free part of L1, double-buffered. Returns 0, -EINVAL, -ENOMEM or an error of the engine.
 */
int fulmine_convolution_tiled(const struct fulmine_convolution *layer);

/** A driver's own two calls of <fulmine/port/convolution.h>. */
struct fulmine_convolution_engine {
	int (*start)(const void *context, const struct fulmine_convolution *tile);
	int (*wait)(const void *context);
	const void *context;
};

/** As fulmine_convolution_tiled(), on that engine. */
int fulmine_convolution_tiled_on(const struct fulmine_convolution *layer,
				 const struct fulmine_convolution_engine *engine);

#endif /* FULMINE_CONVOLUTION_H */
