/* SPDX-License-Identifier: Apache-2.0 */
/* Activation functions. src/fulmine/nn/curves.py is the twin. */
#include "tasks.h"

static void leak(struct fulmine_nn_scale slope, int16_t *values, const int16_t *end)
{
	for (; values < end; values++) {
		if (*values < 0) {
			*values = fulmine_clip(nn_scaled(*values, slope), 16);
		}
	}
}

static void look_up(const struct nn_table *table, int32_t shift, int16_t *values,
		    const int16_t *end)
{
	int32_t edge = NN_SEGMENTS / 2 << shift;
	int32_t mask = (1 << shift) - 1;
	int32_t half = 1 << shift >> 1;

	for (; values < end; values++) {
		int32_t at = *values + edge;

		if ((uint32_t)at < 2 * (uint32_t)edge) {
			const int16_t *knot = &table->knots[at >> shift];

			*values = knot[0] + (((knot[1] - knot[0]) * (at & mask) + half) >> shift);
		} else {
			*values = fulmine_clip(
				nn_scaled(*values, at < 0 ? table->below : table->above), 16);
		}
	}
}

void fulmine_nn_bend(const struct nn_task *task, int32_t map, int16_t *values, int32_t count)
{
	const struct fulmine_nn_layer *layer = task->step->work->layer;
	const struct fulmine_nn_scale *curve = task->scales + layer->tile_outputs;

	if (layer->curve == NN_SLOPES) {
		leak(curve[map], values, values + count);
	} else {
		look_up((const struct nn_table *)curve, layer->curve_shift, values, values + count);
	}
}
