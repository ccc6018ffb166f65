/* SPDX-License-Identifier: Apache-2.0 */
#include "move.h"

#include "tasks.h"

struct place {
	int32_t channel;
	int32_t row;
	int32_t column;
};

struct box {
	struct place least;
	struct place most;
};

/* Widens the box by what some entries of one axis can add. */
static void widen(struct box *box, const struct fulmine_nn_move *entries, struct nn_range range)
{
	struct place least = {UINT16_MAX, UINT16_MAX, 0}, most = {0};

	for (int32_t i = range.first; i < range.first + range.count; i++) {
		least.channel = nn_min(least.channel, entries[i].channel);
		least.row = nn_min(least.row, entries[i].row);
		most.channel = nn_max(most.channel, entries[i].channel);
		most.row = nn_max(most.row, entries[i].row);
		most.column = nn_max(most.column, entries[i].column);
	}
	box->least.channel += least.channel;
	box->least.row += least.row;
	box->most.channel += most.channel;
	box->most.row += most.row;
	box->most.column += most.column;
}

/* Where in the source these channels and rows of the output come from. */
static struct box box_of(const struct fulmine_nn_move *table,
			 const struct fulmine_nn_tensor *output, struct nn_range channels,
			 struct nn_range rows)
{
	struct box box = {0};

	widen(&box, table, channels);
	widen(&box, table + output->channels, rows);
	widen(&box, table + output->channels + output->height, (struct nn_range){0, output->width});
	return box;
}

bool fulmine_nn_move_suits(const struct fulmine_nn *nn, const struct fulmine_nn_layer *layer,
			   uint32_t number)
{
	const struct fulmine_nn_tensor *source = &nn->tensors[layer->source];
	const struct fulmine_nn_tensor *output = &nn->tensors[number + 1];

	if (layer->pooling != NN_NO_POOLING || layer->chunk_bytes != 0 ||
	    !nn_within(layer->reach_channels, 1, source->channels) ||
	    !nn_within(layer->reach_rows, 1, source->height) ||
	    !nn_within(layer->chunk_rows, 1, NN_MAX_SIDE) ||
	    (uint64_t)layer->moves_offset + output->channels + output->height + output->width >
		    nn->moves_bytes / sizeof(*nn->moves)) {
		return false;
	}

	struct box box = box_of(nn->moves + layer->moves_offset, output,
				(struct nn_range){0, output->channels},
				(struct nn_range){0, output->height});

	return box.most.channel < source->channels && box.most.row < source->height &&
	       box.most.column < source->width;
}

struct nn_range fulmine_nn_move_chunk(struct nn_step *step, int32_t chunk)
{
	const struct nn_work *work = step->work;
	const struct fulmine_nn_layer *layer = work->layer;
	struct box box = box_of(work->moves, work->output, step->outputs, step->rows);
	int32_t bands = nn_parts(layer->reach_rows, layer->chunk_rows);

	step->inputs.first = box.least.channel + chunk / bands * layer->tile_inputs;
	step->inputs.count =
		nn_clamp(box.most.channel + 1 - step->inputs.first, 0, layer->tile_inputs);
	step->top = box.least.row + chunk % bands * layer->chunk_rows;
	step->plane_height = nn_clamp(box.most.row + 1 - step->top, 0, layer->chunk_rows);
	return (struct nn_range){step->top, step->plane_height};
}

/* A row of the source, or NULL if it is not in this step's chunk. */
static const int16_t *row_at(const struct nn_task *task, int32_t channel, int32_t row)
{
	const struct nn_step *step = task->step;
	bool held = (uint32_t)(channel - step->inputs.first) < (uint32_t)step->inputs.count &&
		    (uint32_t)(row - step->top) < (uint32_t)step->plane_height;

	return held ? nn_span_row(&step->span, task->raw, channel, row) : NULL;
}

static void move_row(const struct nn_task *task, struct place start,
		     const struct fulmine_nn_move *columns, int16_t *to)
{
	const int16_t *from = NULL;
	int32_t channel = -1, row = -1;

	for (const int16_t *end = to + task->step->width; to < end; to++, columns++) {
		/* Mostly a row comes from one row. */
		if (columns->channel != channel || columns->row != row) {
			channel = columns->channel;
			row = columns->row;
			from = row_at(task, start.channel + channel, start.row + row);
		}
		if (from != NULL) {
			*to = from[start.column + columns->column];
		}
	}
}

void fulmine_nn_move(void *argument, unsigned int hart, unsigned int harts)
{
	const struct nn_task *task = argument;
	const struct nn_step *step = task->step;
	const struct fulmine_nn_move *channels = step->work->moves;
	const struct fulmine_nn_move *rows = channels + step->work->output->channels;
	const struct fulmine_nn_move *columns = rows + step->work->output->height;

	/* The harts take the rows in turn, since a tile may have a single map. */
	for (int32_t map = 0, line = hart; map < step->outputs.count; map++) {
		for (; line < step->rows.count; line += harts) {
			struct fulmine_nn_move a = channels[step->outputs.first + map];
			struct fulmine_nn_move b = rows[step->rows.first + line];
			struct place start = {a.channel + b.channel, a.row + b.row,
					      a.column + b.column};

			move_row(task, start, columns,
				 task->planes + (map * step->height + line) * step->width);
		}
		line -= step->rows.count;
	}
}
