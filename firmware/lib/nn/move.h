/* SPDX-License-Identifier: Apache-2.0 */
/*
 * A layer that rearranges its source, by a table that src/fulmine/nn/moves.py explains. A tile's
 * values lie within a box of the source's channels and rows. Each step brings a chunk of that box,
 * and picks the values that it holds.
 */
#ifndef FULMINE_NN_MOVE_H
#define FULMINE_NN_MOVE_H

#include "step.h"

static inline int32_t nn_move_chunks(const struct fulmine_nn_layer *layer)
{
	return nn_parts(layer->reach_channels, layer->tile_inputs) *
	       nn_parts(layer->reach_rows, layer->chunk_rows);
}

/** Whether its table is there and stays within the source. Its other fields are sound. */
bool fulmine_nn_move_suits(const struct fulmine_nn *nn, const struct fulmine_nn_layer *layer,
			   uint32_t number);

/** Sets the step's `inputs` and `top`, and returns the rows that it reads. */
struct nn_range fulmine_nn_move_chunk(struct nn_step *step, int32_t chunk);

#endif /* FULMINE_NN_MOVE_H */
