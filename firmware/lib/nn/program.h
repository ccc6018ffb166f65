/* SPDX-License-Identifier: Apache-2.0 */
/* A network's sections. src/fulmine/nn/program.py is the twin, and explains the fields. */
#ifndef FULMINE_NN_PROGRAM_H
#define FULMINE_NN_PROGRAM_H

#include <string.h>

#include <fulmine/dsp.h>
#include <fulmine/nn.h>

#define NN_FORMAT    2
#define NN_MAX_SIDE  65535
#define NN_BLOCK     16
#define NN_NO_TENSOR (-1)
/* In a tensor's offset: the rest of it counts from the start of the network's part of L1. */
#define NN_IN_L1 (1u << 30)

enum nn_engine {
	NN_HWCE,
	NN_CORES,
	NN_COPY,
	NN_RESHAPE,
	NN_MOVE,
	NN_DOT,
	NN_DEPTHWISE,
};

enum nn_pooling {
	NN_NO_POOLING,
	NN_MAX,
	NN_MEAN,
	NN_MEAN_WITH_PADDING,
};

enum nn_combining {
	NN_ADD,
	NN_MULTIPLY,
};

enum nn_curve {
	NN_NO_CURVE,
	NN_SLOPES,
	NN_TABLE,
};

enum nn_exactness {
	NN_INEXACT,
	NN_EXACT,
	NN_EXACT_OF_BYTES,
};

enum nn_softmax_kind {
	NN_NO_SOFTMAX,
	NN_SOFTMAX,
	NN_LOG_SOFTMAX,
};

struct fulmine_nn_header {
	uint32_t format;
	uint32_t sealed;
	uint32_t softmax;
	uint32_t exponent_rate;
	uint32_t scratch_bytes;
	float output_step;
	float sample_step;
	uint32_t digest[3];
};

struct fulmine_nn_scale {
	int32_t bias;
	int16_t multiplier;
	uint16_t shift;
};

#define NN_SEGMENTS        256
#define NN_MAX_CURVE_SHIFT 8

struct nn_table {
	int32_t knots[NN_SEGMENTS + 1];
};

struct fulmine_nn_move {
	uint16_t channel;
	uint16_t row;
	uint16_t column;
};

struct fulmine_nn_output {
	int32_t tensor;
	int32_t channel_stride;
	int32_t row_stride;
	int32_t column_stride;
	int32_t softmax;
	int32_t classes;
	int32_t class_stride;
	uint32_t exponent_rate;
	float step;
};

struct fulmine_nn_tensor {
	int32_t channels;
	int32_t height;
	int32_t width;
	int32_t brick_channels;
	int32_t brick_rows;
	uint32_t offset;
};

struct nn_axis {
	int32_t first;
	int32_t step;
	int32_t phases;
	int32_t pieces;
	int32_t taps;
	int32_t skip;
	int32_t length;
	int32_t pool_size;
	int32_t pool_stride;
	int32_t pool_pad;
};

struct fulmine_nn_layer {
	struct nn_axis rows;
	struct nn_axis columns;
	int32_t engine;
	int32_t source;
	int32_t residual;
	int32_t first_channel;
	int32_t groups;
	int32_t filter_size;
	int32_t bits;
	int32_t pooling;
	int32_t tile_rows;
	int32_t tile_outputs;
	int32_t tile_inputs;
	int32_t batch;
	int32_t gather_harts;
	int32_t mode;
	int32_t raw_bytes;
	int32_t sums_bytes;
	int32_t slot_bytes;
	int32_t chunk_bytes;
	uint32_t weights_offset;
	int32_t qf;
	int32_t residual_multiplier;
	int32_t residual_shift;
	int32_t low;
	int32_t high;
	/* Format 1 ends here. */
	int32_t combining;
	int32_t residual_channel;
	int32_t curve;
	int32_t curve_shift;
	uint32_t moves_offset;
	int32_t reach_channels;
	int32_t reach_rows;
	int32_t chunk_rows;
	int32_t exactness;
	int32_t sums_low;
	int32_t sums_high;
	int32_t sums_multiplier;
	int32_t l1_offset;
	int32_t keeps_l1;
};

/* What a layer takes in a file, or 0 for an unknown format. */
static inline size_t nn_layer_bytes(uint32_t format)
{
	return format == NN_FORMAT ? sizeof(struct fulmine_nn_layer)
	       : format == 1       ? offsetof(struct fulmine_nn_layer, combining)
				   : 0;
}

/* Reads a layer of the section LAYR. What its format lacks is zero. */
static inline void nn_read_layer(struct fulmine_nn_layer *layer, const void *layers,
				 uint32_t format, uint32_t number)
{
	size_t bytes = nn_layer_bytes(format);

	memcpy(layer, (const uint8_t *)layers + number * bytes, bytes);
	memset((uint8_t *)layer + bytes, 0, sizeof(*layer) - bytes);
}

static inline bool nn_within(int64_t value, int64_t least, int64_t most)
{
	return value >= least && value <= most;
}

static inline int32_t nn_min(int32_t a, int32_t b)
{
	return a < b ? a : b;
}

static inline int32_t nn_max(int32_t a, int32_t b)
{
	return a > b ? a : b;
}

static inline int32_t nn_clamp(int32_t value, int32_t low, int32_t high)
{
	return fulmine_min(fulmine_max(value, low), high);
}

static inline int32_t nn_parts(int32_t whole, int32_t part)
{
	return (whole + part - 1) / part;
}

static inline uint64_t nn_whole_blocks(uint64_t bytes)
{
	return (bytes + NN_BLOCK - 1) / NN_BLOCK * NN_BLOCK;
}

static inline bool nn_is_vector(const struct fulmine_nn_tensor *tensor)
{
	return tensor->height == 1 && tensor->width == 1;
}

static inline bool nn_in_l1(const struct fulmine_nn_tensor *tensor)
{
	return (tensor->offset & NN_IN_L1) != 0;
}

/* These engines read the source's bricks themselves, and need no planes. */
static inline bool nn_on_dsp(const struct fulmine_nn_layer *layer)
{
	return layer->engine == NN_DOT || layer->engine == NN_DEPTHWISE;
}

static inline bool nn_filters(const struct fulmine_nn_layer *layer)
{
	return layer->engine == NN_HWCE || layer->engine == NN_CORES || nn_on_dsp(layer);
}

static inline int32_t nn_slots(const struct fulmine_nn_layer *layer)
{
	return nn_on_dsp(layer) ? 1 : 2;
}

/* What its buffers take of L1, from `l1_offset` on. */
static inline int32_t nn_l1_bytes(const struct fulmine_nn_layer *layer)
{
	return layer->raw_bytes + layer->sums_bytes + nn_slots(layer) * layer->slot_bytes;
}

/* In flash each tile of outputs has so many chunks of weights, and then its scales. */
static inline int32_t nn_chunks(const struct fulmine_nn_layer *layer,
				const struct fulmine_nn_tensor *source)
{
	return nn_filters(layer) ? nn_parts(source->channels / layer->groups, layer->tile_inputs)
				 : 1;
}

/* With the curve, which follows them. */
static inline int32_t nn_scales_bytes(const struct fulmine_nn_layer *layer)
{
	size_t scales = layer->tile_outputs * sizeof(struct fulmine_nn_scale);

	return nn_whole_blocks(scales + (layer->curve == NN_TABLE    ? sizeof(struct nn_table)
					 : layer->curve == NN_SLOPES ? scales
								     : 0));
}

/* Scales are unchecked, since they come decrypted, so the sum wraps rather than overflows. */
static inline int32_t nn_scaled(int32_t value, struct fulmine_nn_scale scale)
{
	return (int32_t)((uint32_t)(value * scale.multiplier) + scale.bias) >> (scale.shift & 31);
}

/** Points `nn` at the model's sections, if no step of any layer would leave its buffers. */
int fulmine_nn_read_program(struct fulmine_nn *nn, const struct fulmine_model *model);

#endif /* FULMINE_NN_PROGRAM_H */
