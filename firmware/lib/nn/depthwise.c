/* SPDX-License-Identifier: Apache-2.0 */
#include "dot.h"

#include "factor.h"
#include "pixels.h"
#include "tasks.h"

/* One map, from a plane that has its padding. */
static inline __attribute__((always_inline)) void filter_3x3(const struct nn_step *step,
							     const int16_t *plane, const int8_t *w,
							     int16_t *y,
							     const struct nn_factor *factor)
{
	const struct fulmine_nn_layer *layer = step->work->layer;
	const fulmine_i16x2 top = fulmine_pack(w[1], w[0]), middle = fulmine_pack(w[4], w[3]),
			    bottom = fulmine_pack(w[7], w[6]);
	const int32_t top_right = w[2], middle_right = w[5], bottom_right = w[8];
	const int32_t line = step->plane_width, width = step->width;
	const int32_t across = layer->columns.step, down = layer->rows.step * line;
	const int32_t qf = layer->qf, half = factor != NULL ? 0 : 1 << qf >> 1;
	const int16_t *last = y + step->height * width;

	for (int32_t row = 0; y < last; row += down) {
		const int16_t *end = y + width;
		int32_t at = row;

		do {
			const int16_t *a = plane + at, *b = a + line, *c = b + line;
			int32_t sum = fulmine_sdotsp_h(fulmine_load_h(a), top, half);

			sum = fulmine_sdotsp_h(fulmine_load_h(b), middle, sum);
			sum = fulmine_sdotsp_h(fulmine_load_h(c), bottom, sum);
			sum = fulmine_mac(a[2], top_right, sum);
			sum = fulmine_mac(b[2], middle_right, sum);
			sum = fulmine_mac(c[2], bottom_right, sum);
			*y++ = factor != NULL ? nn_requantised(sum, *factor)
					      : fulmine_clip(sum >> qf, 16);
			at += across;
		} while (y != end);
	}
}

static __attribute__((noinline)) void
filter_inexactly(const struct nn_step *step, const int16_t *plane, const int8_t *w, int16_t *y)
{
	filter_3x3(step, plane, w, y, NULL);
}

static __attribute__((noinline)) void filter_exactly(const struct nn_step *step,
						     const int16_t *plane, const int8_t *w,
						     int16_t *y, struct fulmine_nn_scale scale)
{
	const struct nn_factor factor = nn_factor_of(scale);

	filter_3x3(step, plane, w, y, &factor);
}

/* Every channel has its padding in the same places, so a hart writes those zeros once. */
void fulmine_nn_depthwise(void *argument, unsigned int hart, unsigned int harts)
{
	const struct nn_task *task = argument;
	const struct nn_step *step = task->step;
	const struct nn_span span = step->span;
	int32_t left = step->work->layer->columns.first;
	int32_t line = step->plane_width;
	struct nn_range columns = nn_inside(left, 1, span.width, line);
	struct nn_range rows =
		nn_inside(step->top, 1, step->work->source->height, step->plane_height);
	int32_t each = step->outputs.count / step->groups;
	size_t bytes = fulmine_nn_patch_bytes(step);
	int16_t *plane = task->planes + hart * bytes / sizeof(*plane);

	memset(plane, 0, bytes);
	for (int32_t map = hart; map < step->outputs.count; map += harts) {
		if (rows.count > 0 && columns.count > 0) {
			int32_t channel = step->inputs.first + (each > 1 ? map / each : map);
			struct nn_cursor from =
				nn_cursor_at(&span, task->raw, channel, step->top + rows.first);
			int16_t *to = plane + rows.first * line + columns.first;

			for (int32_t count = rows.count;; to += line) {
				nn_pick(to, from.row + left + columns.first, 1, columns.count);
				if (--count == 0) {
					break;
				}
				nn_cursor_down(&span, &from, 1);
			}
		}

		const int8_t *w =
			(const int8_t *)task->weights + map * NN_DEPTHWISE_TAPS * NN_DEPTHWISE_TAPS;
		int16_t *y = task->sums + map * step->height * step->width;

		if (step->work->layer->exactness == NN_INEXACT) {
			filter_inexactly(step, plane, w, y);
		} else {
			filter_exactly(step, plane, w, y, task->scales[map]);
		}
	}
}
