/* SPDX-License-Identifier: Apache-2.0 */
/* Activation functions. src/fulmine/nn/curves.py is the twin. */
#include "tasks.h"

#define SEGMENT_BITS 8
#define KNOT_BITS    12
#define FINENESS_AT  8
#define MAX_FINENESS 7

_Static_assert(NN_SEGMENTS == 1 << SEGMENT_BITS, "a segment's number is clipped to its bits");

static void leak(struct fulmine_nn_scale slope, int16_t *values, const int16_t *end)
{
	for (; values < end; values++) {
		if (*values < 0) {
			*values = fulmine_clip(nn_scaled(*values, slope), 16);
		}
	}
}

/* A channel's counts are finer than the table's by `fineness` bits. */
static void look_up(const struct nn_table *table, int32_t shift, int32_t fineness, int16_t *values,
		    const int16_t *end)
{
	const int32_t *middle = table->knots + NN_SEGMENTS / 2;
	int32_t extra = KNOT_BITS - fineness;
	int32_t half = 1 << extra >> 1;

	for (shift += fineness; values < end; values++) {
		int32_t segment = fulmine_clip(*values >> shift, SEGMENT_BITS);
		int32_t along = *values - segment * (1 << shift);
		const int32_t *knot = middle + segment;
		int64_t rise = (int64_t)knot[1] * along - (int64_t)knot[0] * along;
		int64_t value = knot[0] + (rise >> shift) + half;

		if (value != (int32_t)value) {
			value = value < 0 ? INT32_MIN : INT32_MAX;
		}
		*values = fulmine_clip((int32_t)value >> extra, 16);
	}
}

void fulmine_nn_bend(const struct nn_task *task, int32_t map, int16_t *values, int32_t count)
{
	const struct fulmine_nn_layer *layer = task->step->work->layer;
	const struct fulmine_nn_scale *curve = task->scales + layer->tile_outputs;
	int32_t marks = layer->exactness == NN_INEXACT ? task->scales[map].shift >> FINENESS_AT : 0;

	if (layer->curve == NN_SLOPES) {
		leak(curve[map], values, values + count);
	} else {
		look_up((const struct nn_table *)curve, layer->curve_shift, marks & MAX_FINENESS,
			values, values + count);
	}
}
