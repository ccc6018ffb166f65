/* SPDX-License-Identifier: Apache-2.0 */
/*
 * A layer's output is cut into tiles of some rows of some channels. A step takes a chunk of the
 * input's channels through their filters into one tile's sums.
 */
#ifndef FULMINE_NN_STEP_H
#define FULMINE_NN_STEP_H

#include "bricks.h"

/* A layer, its tensors, and how many steps it has. */
struct nn_work {
	const struct fulmine_nn_layer *layer;
	const struct fulmine_nn_tensor *source;
	const struct fulmine_nn_tensor *residual; /* or NULL */
	const struct fulmine_nn_tensor *output;
	const struct fulmine_nn_move *moves; /* if it is a move */
	bool filters;
	int32_t chunks; /* of a tile */
	int32_t tiles;  /* of a band of rows */
	int32_t bands;
	int32_t scales_bytes;
	uint64_t tile_bytes; /* of weights and scales in flash */
};

struct nn_step {
	const struct nn_work *work;
	bool first; /* of its tile */
	bool last;
	bool brings; /* its bricks: they are neither a tensor of L1 nor left from the step before */

	/* The tile. Its rows come from pooling `kept`, which are every `skip`th row of the sums. */
	struct nn_range outputs;
	struct nn_range rows;
	struct nn_range kept;
	int32_t height; /* of the sums */
	int32_t width;

	/* The chunk. Its bricks are gathered into planes, which are the filters' input maps. */
	struct nn_range inputs;
	struct nn_span span;
	int32_t top; /* the source's row at which the first plane starts */
	int32_t groups;
	uint32_t planes; /* of all its groups */
	int32_t plane_height;
	int32_t plane_width;
	uint32_t weights_offset;
};

/* What a step keeps in its slot of L1, as offsets. The planes, or the harts' patches, are at 0. */
struct nn_slot {
	uint64_t filters; /* the weights as HWCE takes them; the same as `weights` if they are so */
	uint64_t weights; /* followed by the scales, which end the slot */
	uint64_t planes_end;
	uint64_t filter_count;
};

/* Some of a tile's outputs, which are finished and stored together. They reuse the slot. */
struct nn_batch {
	struct nn_range outputs;
	struct nn_span stored;
	struct nn_span added;
};

/* A step takes a tensor of L1 where it lies, as one span. Any other passes through a buffer. */
static inline int32_t nn_buffer_bytes(const struct nn_span *span)
{
	return span->tensor == NULL || nn_in_l1(span->tensor) ? 0 : nn_span_bytes(span);
}

struct nn_work fulmine_nn_work(const struct fulmine_nn *nn, const struct fulmine_nn_layer *layer,
			       uint32_t number);

static inline int32_t nn_steps(const struct nn_work *work)
{
	return work->bands * work->tiles * work->chunks;
}

void fulmine_nn_step(const struct nn_work *work, int32_t number, struct nn_step *step);

struct nn_slot fulmine_nn_slot(const struct nn_step *step);

/** Gives the tile's batch `number`, or false if it has fewer. */
bool fulmine_nn_batch(const struct nn_step *step, int32_t number, struct nn_batch *batch);

#endif /* FULMINE_NN_STEP_H */
