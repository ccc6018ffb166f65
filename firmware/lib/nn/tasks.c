/* SPDX-License-Identifier: Apache-2.0 */
#include "tasks.h"

#include <string.h>

#include "pixels.h"

/* Up to this shift, one product and its rounding stay within 32 bits. */
#define NARROW_MAX_QF 30

/* A hart's stack is small and outlasts the task, so none keeps an array of values there. */

static int32_t plane_start(const struct nn_axis *axis, int32_t plane)
{
	return plane / axis->phases * axis->taps * axis->step + plane % axis->phases;
}

/* Pixels that meet only the zeros of a padded filter are left as they are. */
static void gather_plane(const struct nn_task *task, int32_t channel, int32_t top, int32_t left,
			 int16_t *plane)
{
	const struct nn_step *step = task->step;
	const struct fulmine_nn_layer *layer = step->work->layer;
	const struct fulmine_nn_tensor *source = step->work->source;
	const struct nn_span span = step->span;
	int32_t height = step->height + layer->rows.taps - 1;
	int32_t width = step->width + layer->columns.taps - 1;
	int32_t stride = layer->columns.step;
	struct nn_range columns = nn_inside(left, stride, span.width, width);
	struct nn_range rows = {0, 0};
	struct nn_cursor from = {0};

	if (channel >= 0 && channel < source->channels && columns.count > 0) {
		rows = nn_inside(top, layer->rows.step, source->height, height);
	}
	if (rows.count > 0) {
		from = nn_cursor_at(&span, task->raw, channel, top + rows.first * layer->rows.step);
		from.row += left + columns.first * stride;
	}
	for (int32_t row = -rows.first; row < height - rows.first; row++) {
		int16_t *to = plane;

		if ((uint32_t)row < (uint32_t)rows.count) {
			if (row > 0) {
				nn_cursor_down(&span, &from, layer->rows.step);
			}
			to = nn_pick(nn_zeros(to, to + columns.first), from.row, stride,
				     columns.count);
		}
		nn_zeros(to, plane + width);
		plane += step->plane_width;
	}
}

static void gather_reshaped(const struct nn_task *task, int32_t map)
{
	const struct nn_step *step = task->step;
	const struct fulmine_nn_tensor source = *step->work->source;
	int32_t area = step->height * step->width;
	int32_t row =
		(step->outputs.first + map) * step->work->layer->rows.length + step->kept.first;

	for (int32_t i = 0, place = row * step->width; i < area; i++, place++) {
		int32_t line = place / source.width;

		task->planes[map * area + i] =
			nn_span_row(&step->span, task->raw, line / source.height,
				    line % source.height)[place % source.width];
	}
}

void fulmine_nn_gather(void *argument, unsigned int hart, unsigned int harts)
{
	const struct nn_task *task = argument;
	const struct nn_step *step = task->step;
	const struct fulmine_nn_layer *layer = step->work->layer;
	int32_t down = layer->rows.pieces * layer->rows.phases;
	int32_t across = layer->columns.pieces * layer->columns.phases;

	if (layer->engine == NN_MOVE) {
		fulmine_nn_move(argument, hart, harts);
		return;
	}
	if (layer->engine == NN_RESHAPE) {
		for (int32_t map = hart; map < step->outputs.count; map += harts) {
			gather_reshaped(task, map);
		}
		return;
	}
	for (int32_t plane = hart; plane < (int32_t)step->planes; plane += harts) {
		int32_t channel = plane, top = 0, left = 0;

		/* Most channels are one plane, which spares nine divisions. */
		if (down * across > 1) {
			channel = plane / across / down;
			top = plane_start(&layer->rows, plane / across % down);
			left = plane_start(&layer->columns, plane % across);
		}
		gather_plane(task, step->inputs.first + channel, step->top + top,
			     layer->columns.first + left,
			     task->planes + plane * step->plane_height * step->plane_width);
	}
}

void fulmine_nn_expand(const struct fulmine_nn_layer *layer, const uint16_t *weights,
		       uint16_t *filters, size_t count)
{
	int32_t size = layer->filter_size;

	memset(filters, 0, count * size * size * sizeof(*filters));
	for (int32_t row = 0; row < layer->rows.taps; row++) {
		for (int32_t column = 0; column < layer->columns.taps; column++) {
			const uint16_t *from = weights++;
			uint16_t *to = filters + row * size + column;

			for (size_t filter = 0; filter < count; filter++) {
				to[filter * size * size] =
					from[filter * layer->rows.taps * layer->columns.taps];
			}
		}
	}
}

/* One output pixel, through every plane of its group. `up` moves its lane to a word's top. */
static int32_t filter_pixel(const struct nn_step *step, int32_t sum, const int16_t *x,
			    const uint16_t *words, int32_t up)
{
	const struct fulmine_nn_layer *layer = step->work->layer;
	const uint16_t *end =
		words + step->planes / step->groups * layer->rows.taps * layer->columns.taps;
	int32_t area = step->plane_height * step->plane_width;
	int32_t down = 32 - layer->bits;
	int32_t qf = layer->qf;

	if (layer->rows.taps * layer->columns.taps == 1 && qf <= NARROW_MAX_QF) {
		for (int32_t half = 1 << qf >> 1; words < end; x += area) {
			sum += (*x * ((int32_t)((uint32_t)*words++ << up) >> down) + half) >> qf;
			sum = fulmine_clip(sum, 16);
		}
		return sum;
	}
	for (; words < end; x += area) {
		int64_t exact = (int64_t)1 << qf >> 1;

		for (int32_t row = 0; row < layer->rows.taps; row++) {
			const int16_t *pixel = x + row * step->plane_width;

			for (const uint16_t *stop = words + layer->columns.taps; words < stop;) {
				exact += *pixel++ * ((int32_t)((uint32_t)*words++ << up) >> down);
			}
		}
		exact = sum + (exact >> qf);
		sum = exact < INT16_MIN ? INT16_MIN : exact > INT16_MAX ? INT16_MAX : exact;
	}
	return sum;
}

void fulmine_nn_filter(void *argument, unsigned int hart, unsigned int harts)
{
	const struct nn_task *task = argument;
	const struct nn_step *step = task->step;
	const struct fulmine_nn_layer *layer = step->work->layer;
	int32_t lanes = 16 / layer->bits;
	int32_t outputs = step->outputs.count / step->groups;
	int32_t planes = step->planes / step->groups;

	for (int32_t map = hart; map < step->outputs.count; map += harts) {
		int32_t group = map / outputs;
		int32_t output = map % outputs;
		int32_t pass = group * nn_parts(outputs, lanes) + output / lanes;
		const uint16_t *words =
			task->weights + pass * planes * layer->rows.taps * layer->columns.taps;
		const int16_t *x =
			task->planes + group * planes * step->plane_height * step->plane_width;
		int16_t *y = task->sums + map * step->height * step->width;
		int32_t up = 32 - layer->bits * (output % lanes + 1);

		for (int32_t row = 0; row < step->height; row++, x += step->plane_width) {
			for (int32_t column = 0; column < step->width; column++, y++) {
				*y = filter_pixel(step, step->first ? 0 : *y, x + column, words,
						  up);
			}
		}
	}
}
