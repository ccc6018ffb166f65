/* SPDX-License-Identifier: Apache-2.0 */
/* What follows every engine: the sums are scaled, added to, clipped, bent and pooled. */
#include "tasks.h"

static __attribute__((noinline)) void scale_rows(const struct fulmine_nn_layer *layer,
						 struct fulmine_nn_scale scale, const int16_t *sums,
						 const int16_t *added, int16_t *to, int32_t lines)
{
	const int16_t *end = to + lines * layer->columns.length;
	int32_t skip = layer->columns.skip;
	int32_t low = layer->low;
	int32_t high = layer->high;
	int32_t multiplier = layer->residual_multiplier;
	int32_t shift = layer->residual_shift;

	if (added == NULL) {
		for (; to + 3 < end; to += 4, sums += 4 * skip) {
			int32_t a = sums[0], b = sums[skip], c = sums[2 * skip], d = sums[3 * skip];

			to[0] = nn_clamp(nn_scaled(a, scale), low, high);
			to[1] = nn_clamp(nn_scaled(b, scale), low, high);
			to[2] = nn_clamp(nn_scaled(c, scale), low, high);
			to[3] = nn_clamp(nn_scaled(d, scale), low, high);
		}
		for (; to < end; sums += skip) {
			*to++ = nn_clamp(nn_scaled(*sums, scale), low, high);
		}
		return;
	}
	for (int32_t half = 1 << shift >> 1; to < end; sums += skip) {
		uint32_t residual = (*added++ * multiplier + half) >> shift;

		*to++ = nn_clamp(nn_scaled(*sums, scale) + residual, low, high);
	}
}

/* For a residual that multiplies, or that has one value for the whole map. */
static __attribute__((noinline)) void combine_rows(const struct nn_work *work,
						   struct fulmine_nn_scale scale,
						   const int16_t *sums, const int16_t *other,
						   int16_t *to, int32_t lines)
{
	const struct fulmine_nn_layer *layer = work->layer;
	const int16_t *end = to + lines * layer->columns.length;
	bool multiplies = layer->combining == NN_MULTIPLY;
	int32_t stride = !nn_is_vector(work->residual);
	int32_t skip = layer->columns.skip;
	int32_t low = layer->low;
	int32_t high = layer->high;
	int32_t multiplier = layer->residual_multiplier;
	int32_t shift = layer->residual_shift;

	for (int32_t half = 1 << shift >> 1; to < end; sums += skip, other += stride) {
		int32_t value = nn_scaled(*sums, scale);

		value = multiplies ? (fulmine_clip(value, 16) * *other + half) >> shift
				   : (int32_t)((uint32_t)value +
					       ((*other * multiplier + half) >> shift));
		*to++ = nn_clamp(value, low, high);
	}
}

/* The sums are on their file's grid already. Any residual is added before the one rounding. */
static __attribute__((noinline)) void add_rows(const struct nn_work *work, const int16_t *sums,
					       const int16_t *other, int16_t *to, int32_t lines)
{
	const struct fulmine_nn_layer *layer = work->layer;
	const int16_t *end = to + lines * layer->columns.length;
	int32_t sums_low = layer->sums_low, sums_high = layer->sums_high;
	int32_t low = layer->low, high = layer->high;
	uint32_t first = layer->sums_multiplier, second = layer->residual_multiplier;
	int32_t shift = layer->residual_shift;
	uint32_t half = 1 << shift >> 1;

	if (other != NULL) {
		for (int32_t stride = !nn_is_vector(work->residual); to < end; other += stride) {
			int32_t sum = nn_clamp(*sums++, sums_low, sums_high) * first +
				      *other * second + half;

			*to++ = nn_clamp(sum >> shift, low, high);
		}
		return;
	}
	if (first == 1 && shift == 0) {
		int32_t least = nn_clamp(sums_low, low, high),
			most = nn_clamp(sums_high, low, high);

		for (; to + 3 < end; to += 4, sums += 4) {
			int32_t a = sums[0], b = sums[1], c = sums[2], d = sums[3];

			to[0] = nn_clamp(a, least, most);
			to[1] = nn_clamp(b, least, most);
			to[2] = nn_clamp(c, least, most);
			to[3] = nn_clamp(d, least, most);
		}
	}
	while (to < end) {
		int32_t sum = nn_clamp(*sums++, sums_low, sums_high) * first + half;

		*to++ = nn_clamp(sum >> shift, low, high);
	}
}

static struct nn_range pool_window(const struct nn_axis *axis, int32_t number)
{
	int32_t start = number * axis->pool_stride - axis->pool_pad;
	int32_t first = nn_max(start, 0);

	return (struct nn_range){first, nn_min(start + axis->pool_size, axis->length) - first};
}

static int32_t pool_pixel(const struct fulmine_nn_layer *layer, const int16_t *corner, int32_t rows,
			  int32_t columns)
{
	int32_t stride = layer->columns.length;
	const int16_t *end = corner + rows * stride;

	if (layer->pooling == NN_MAX) {
		int32_t largest = INT16_MIN;

		for (; corner < end; corner += stride) {
			for (const int16_t *at = corner; at < corner + columns; at++) {
				largest = fulmine_max(largest, *at);
			}
		}
		return largest;
	}

	uint32_t count = layer->pooling == NN_MEAN
				 ? rows * columns
				 : layer->rows.pool_size * layer->columns.pool_size;
	/* The offset keeps the total above zero, so that the division rounds down. */
	uint32_t total = count * -INT16_MIN + (count - (layer->exactness != NN_INEXACT)) / 2;

	for (; corner < end; corner += stride) {
		for (const int16_t *at = corner; at < corner + columns; at++) {
			total += *at;
		}
	}
	return (int32_t)(total / count) + INT16_MIN;
}

static void pool_map(const struct nn_task *task, int32_t channel, const int16_t *kept)
{
	const struct nn_step *step = task->step;
	const struct fulmine_nn_layer *layer = step->work->layer;
	struct nn_cursor stored =
		nn_cursor_at(&task->batch.stored, task->stored, channel, step->rows.first);

	for (int32_t row = step->rows.first; row < step->rows.first + step->rows.count; row++) {
		struct nn_range rows = pool_window(&layer->rows, row);
		const int16_t *top = kept + (rows.first - step->kept.first) * layer->columns.length;

		for (int32_t column = 0; column < (int32_t)task->batch.stored.width; column++) {
			struct nn_range columns = pool_window(&layer->columns, column);

			stored.row[column] =
				pool_pixel(layer, top + columns.first, rows.count, columns.count);
		}
		nn_cursor_down(&task->batch.stored, &stored, 1);
	}
}

void fulmine_nn_finish(void *argument, unsigned int hart, unsigned int harts)
{
	const struct nn_task *task = argument;
	const struct nn_step *step = task->step;
	const struct nn_batch *batch = &task->batch;
	const struct fulmine_nn_layer *layer = step->work->layer;
	bool pools = layer->pooling != NN_NO_POOLING;
	bool skips = layer->rows.skip * layer->columns.skip > 1;
	const struct fulmine_nn_tensor *residual = step->work->residual;
	uint32_t residual_channels = residual != NULL ? residual->channels : 0;
	bool one_each = residual != NULL && nn_is_vector(residual) &&
			layer->rows.length * (int64_t)layer->columns.length > 1;

	for (int32_t i = hart; i < batch->outputs.count; i += harts) {
		int32_t channel = batch->outputs.first + i;
		int32_t map = channel - step->outputs.first;
		int16_t *sums = task->sums + map * step->height * step->width;
		/* Rows to be pooled are packed in place, never ahead of their sums. */
		struct nn_cursor to = {sums, 0}, added = {0};

		if (!pools) {
			to = nn_cursor_at(&batch->stored, task->stored, channel, step->kept.first);
		}
		if ((uint32_t)(channel - layer->residual_channel) < residual_channels) {
			added = nn_cursor_at(&batch->added, task->added,
					     channel - layer->residual_channel,
					     one_each ? 0 : step->kept.first);
		}
		for (int32_t line = 0, lines; line < step->kept.count; line += lines) {
			/* Lines that follow each other in every buffer are taken as one. */
			lines = skips ? 1 : step->kept.count - line;
			if (!pools) {
				lines = nn_min(lines, batch->stored.brick_rows - to.within);
			}
			if (added.row != NULL && !one_each) {
				lines = nn_min(lines, batch->added.brick_rows - added.within);
			}

			const int16_t *from = sums + line * layer->rows.skip * step->width;

			if (layer->exactness != NN_INEXACT) {
				add_rows(step->work, from, added.row, to.row, lines);
			} else if (added.row != NULL &&
				   (one_each || layer->combining == NN_MULTIPLY)) {
				combine_rows(step->work, task->scales[map], from, added.row, to.row,
					     lines);
			} else {
				scale_rows(layer, task->scales[map], from, added.row, to.row,
					   lines);
			}
			if (layer->curve != NN_NO_CURVE) {
				fulmine_nn_bend(task, map, to.row, lines * layer->columns.length);
			}
			if (pools) {
				to.row += lines * layer->columns.length;
			} else {
				nn_cursor_down(&batch->stored, &to, lines);
			}
			if (added.row != NULL && !one_each) {
				nn_cursor_down(&batch->added, &added, lines);
			}
		}
		if (pools) {
			pool_map(task, channel, sums);
		}
	}
}
