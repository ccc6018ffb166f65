/* SPDX-License-Identifier: Apache-2.0 */

#include "network.h"

#include <errno.h>

#include <fulmine/port/cluster.h>
#include <fulmine/port/convolution.h>
#include <fulmine/region.h>

#include "pyramid.h"

#define GAIN_BITS   16
#define MAX_INPUTS  1024
#define MAX_OUTPUTS 64

/* One layer's work for the harts. */
struct step {
	const struct layer *layer;
	struct maps from;
	struct maps to;
	bool last;
};

static size_t weight_count(const struct layer_header *header)
{
	return (size_t)header->inputs * header->outputs *
	       (header->kernel != 0 ? header->kernel * header->kernel : 1);
}

/* Even, so that every buffer starts on a word. */
static size_t size_of(struct maps maps)
{
	return ((size_t)maps.count * maps.width * maps.height + 1) & ~(size_t)1;
}

/* A dense layer takes one position's maps, or else the whole of them. */
static struct maps summed(const struct layer_header *header, struct maps from)
{
	const int trim = header->kernel != 0 ? header->kernel - 1 : 0;

	if (header->inputs != from.count) {
		return (struct maps){NULL, header->outputs, 1, 1};
	}
	return (struct maps){NULL, header->outputs, from.width - trim, from.height - trim};
}

static struct maps pooled(const struct layer_header *header, struct maps sums)
{
	return (struct maps){NULL, sums.count, sums.width >> header->pool,
			     sums.height >> header->pool};
}

static bool is_whole(const struct layer_header *header, size_t length)
{
	return length >= sizeof(*header) && header->inputs <= MAX_INPUTS && header->outputs > 0 &&
	       header->outputs <= MAX_OUTPUTS && header->outputs % 4 == 0 &&
	       (header->kernel == 0 || header->kernel == 3 || header->kernel == 5) &&
	       header->pool <= (header->kernel != 0) &&
	       length == sizeof(*header) + header->outputs * sizeof(struct scaling) +
				 weight_count(header);
}

static bool takes(const struct layer_header *header, struct maps from)
{
	if (header->kernel == 0) {
		return header->inputs == from.count * from.width * from.height;
	}
	return header->inputs == from.count && from.width >= header->kernel &&
	       (from.width - header->kernel + 1) % (1 << header->pool) == 0;
}

int fulmine_network_open(struct network *network, const struct fulmine_model *model,
			 const char *type, int window, const struct fulmine_face_options *options)
{
	struct maps maps = {NULL, 1, window, window};
	const struct layer_header *header;
	size_t length;

	*network = (struct network){.stride = 1, .options = *options};
	while ((header = fulmine_model_section(model, type, network->depth, &length)) != NULL) {
		if (network->depth == MAX_LAYERS || !is_whole(header, length) ||
		    !takes(header, maps)) {
			return -EBADMSG;
		}
		/* After a layer that takes whole maps, there is one window whatever the input. */
		network->stride =
			header->inputs == maps.count ? network->stride << header->pool : 0;
		network->layers[network->depth++].header = header;
		maps = pooled(header, summed(header, maps));
	}
	return maps.count == OUTPUTS && network->layers[network->depth - 1].header->kernel == 0
		       ? 0
		       : -EBADMSG;
}

/* The filters are widened behind their place, and packed from there. */
static int load_filters(const struct layer_header *header, const int8_t *weights, unsigned int bits,
			uint16_t *packed, size_t size)
{
	const size_t words =
		fulmine_convolution_words(header->outputs, header->inputs, header->kernel, bits);
	const size_t count = weight_count(header);
	int16_t *wide = (int16_t *)packed + words;

	if ((words + count) * sizeof(*packed) > size) {
		return -ENOMEM;
	}
	for (size_t i = 0; i < count; i++) {
		wide[i] = weights[i];
	}

	const int error = fulmine_convolution_pack(packed, wide, header->outputs, header->inputs,
						   header->kernel, bits);

	return error != 0 ? error : (int)(words * sizeof(*packed));
}

static int load_layers(struct network *network, uint8_t *l1, size_t size)
{
	for (int i = 0; i < network->depth; i++) {
		struct layer *layer = &network->layers[i];
		const struct layer_header *header = layer->header;
		const struct scaling *scaling = (const void *)(header + 1);
		const size_t scaling_bytes = header->outputs * sizeof(*scaling);
		size_t bytes = scaling_bytes + (header->kernel != 0 ? 0 : weight_count(header));

		if (bytes > size) {
			return -ENOMEM;
		}
		fulmine_copy_wait(fulmine_copy_in(l1, scaling, bytes));
		if (header->kernel != 0) {
			const int packed = load_filters(
				header, (const void *)(scaling + header->outputs),
				network->options.weight_bits, (void *)(l1 + bytes), size - bytes);

			if (packed < 0) {
				return packed;
			}
			bytes += (packed + 3) & ~3;
		}
		layer->scaling = (const void *)l1;
		layer->weights = l1 + scaling_bytes;
		l1 += bytes;
		size -= bytes;
	}
	network->space = (void *)l1;
	network->capacity = size / sizeof(*network->space);
	return 0;
}

int fulmine_network_load(struct network *network, void *l1, size_t size)
{
	fulmine_region_begin("weights");

	const int error = load_layers(network, l1, size & ~(size_t)3);

	fulmine_region_end();
	return error;
}

bool fulmine_network_fits(const struct network *network, int width, int height)
{
	struct maps maps = {NULL, 1, width, height};

	for (int i = 0; i < network->depth; i++) {
		const struct layer_header *header = network->layers[i].header;
		const struct maps sums = summed(header, maps);

		if (size_of(maps) + size_of(sums) > network->capacity) {
			return false;
		}
		maps = pooled(header, sums);
		if (header->pool && size_of(sums) + size_of(maps) > network->capacity) {
			return false;
		}
	}
	return true;
}

/* Unsigned, so that even a senseless model's arithmetic is defined. */
static inline int32_t scale(int32_t sum, struct scaling scaling)
{
	return (int32_t)((uint32_t)sum * (uint32_t)scaling.gain + (uint32_t)scaling.bias) >>
	       GAIN_BITS;
}

static inline int16_t activate(int32_t sum, struct scaling scaling)
{
	return (int16_t)clamp_to(scale(sum, scaling), 0, MAX_ACTIVATION);
}

static inline int32_t larger(int32_t a, int32_t b)
{
	return a > b ? a : b;
}

static void pool_map(const struct step *step, int map)
{
	const struct scaling scaling = step->layer->scaling[map];
	const int stride = step->from.width;
	const int width = step->to.width;
	int16_t *to = step->to.values + map * width * step->to.height;

	for (int y = 0; y < step->to.height; y++) {
		const int16_t *upper =
			step->from.values + (map * step->from.height + 2 * y) * stride;
		const int16_t *lower = upper + stride;

		for (const int16_t *end = to + width; to < end; upper += 2, lower += 2) {
			*to++ = activate(
				larger(larger(upper[0], upper[1]), larger(lower[0], lower[1])),
				scaling);
		}
	}
}

static void activate_map(const struct step *step, int map)
{
	const struct scaling scaling = step->layer->scaling[map];
	const int area = step->to.width * step->to.height;
	int16_t *value = step->to.values + map * area;

	for (const int16_t *end = value + area; value < end; value++) {
		*value = activate(*value, scaling);
	}
}

static void finish_convolution(void *argument, unsigned int hart, unsigned int harts)
{
	const struct step *step = argument;

	for (int map = hart; map < step->to.count; map += harts) {
		if (step->layer->header->pool) {
			pool_map(step, map);
		} else {
			activate_map(step, map);
		}
	}
}

static inline int16_t finish_sum(const struct step *step, int output, int32_t sum)
{
	const struct scaling scaling = step->layer->scaling[output];

	return step->last ? (int16_t)scale(sum, scaling) : activate(sum, scaling);
}

/* Four outputs at one position. Most activations are zero, and cost one test for the four. */
static void dense_four(const struct step *step, int output, int position, int positions)
{
	const int inputs = step->layer->header->inputs;
	const int8_t *weight = (const int8_t *)step->layer->weights + output * inputs;
	const int16_t *input = step->from.values + position;
	int32_t sums[4] = {0};

	for (const int8_t *end = weight + inputs; weight < end; weight++, input += positions) {
		const int32_t value = *input;

		if (value != 0) {
			sums[0] += value * weight[0];
			sums[1] += value * weight[inputs];
			sums[2] += value * weight[2 * inputs];
			sums[3] += value * weight[3 * inputs];
		}
	}
	for (int i = 0; i < 4; i++) {
		step->to.values[(output + i) * positions + position] =
			finish_sum(step, output + i, sums[i]);
	}
}

static void dense(void *argument, unsigned int hart, unsigned int harts)
{
	const struct step *step = argument;
	const int positions = step->to.width * step->to.height;

	for (int task = hart; task < positions * step->to.count / 4; task += harts) {
		dense_four(step, task / positions * 4, task % positions, positions);
	}
}

/* Maps lie at one end of the space, and a layer writes to the other. */
static struct maps place(const struct network *network, struct maps maps, const int16_t *taken)
{
	maps.values = network->space;
	if (taken == network->space) {
		maps.values += network->capacity - size_of(maps);
	}
	return maps;
}

static int convolve(const struct network *network, const struct step *step)
{
	const struct fulmine_convolution layer = {
		.x = step->from.values,
		.inputs = (uint16_t)step->from.count,
		.height = (uint16_t)step->from.height,
		.width = (uint16_t)step->from.width,
		.weights = step->layer->weights,
		.size = step->layer->header->kernel,
		.weight_bits = network->options.weight_bits,
		.y = step->to.values,
		.outputs = (uint16_t)step->to.count,
	};
	struct fulmine_convolution checked;
	int error;

	fulmine_region_begin("conv");
	if (!network->options.software) {
		error = fulmine_convolution_start(&layer);
		error = error != 0 ? error : fulmine_convolution_wait();
	} else if ((error = fulmine_convolution_check(&layer, &checked)) == 0) {
		fulmine_cluster_run(fulmine_convolution_software, &checked, network->options.harts);
	}
	fulmine_region_end();
	return error;
}

int fulmine_network_run(const struct network *network, int width, int height, struct maps *outputs)
{
	struct step step = {.to = {network->space, 1, width, height}};

	for (int i = 0; i < network->depth; i++) {
		const struct layer_header *header = network->layers[i].header;

		step.layer = &network->layers[i];
		step.last = i == network->depth - 1;
		step.from = step.to;
		step.to = place(network, summed(header, step.from), step.from.values);
		if (header->kernel == 0) {
			FULMINE_REGION("dense") {
				fulmine_cluster_run(dense, &step, network->options.harts);
			}
			continue;
		}

		const int error = convolve(network, &step);

		if (error != 0) {
			return error;
		}
		if (header->pool) {
			step.from = step.to;
			step.to = place(network, pooled(header, step.from), step.from.values);
		}
		FULMINE_REGION("pool") {
			fulmine_cluster_run(finish_convolution, &step, network->options.harts);
		}
	}
	*outputs = step.to;
	return 0;
}
