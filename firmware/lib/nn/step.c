/* SPDX-License-Identifier: Apache-2.0 */
#include "step.h"

#include "dot.h"
#include "move.h"

struct nn_work fulmine_nn_work(const struct fulmine_nn *nn, const struct fulmine_nn_layer *layer,
			       uint32_t number)
{
	struct nn_work work = {
		.layer = layer,
		.source = &nn->tensors[layer->source],
		.residual = layer->residual == NN_NO_TENSOR ? NULL : &nn->tensors[layer->residual],
		.output = &nn->tensors[number + 1],
		.filters = nn_filters(layer),
		.chunks = nn_chunks(layer, &nn->tensors[layer->source]),
		.scales_bytes = nn_scales_bytes(layer),
	};

	if (layer->engine == NN_MOVE) {
		work.moves = nn->moves + layer->moves_offset;
		work.chunks = nn_move_chunks(layer);
	}
	work.tiles = nn_parts(work.output->channels, layer->tile_outputs);
	work.bands = nn_parts(work.output->height, layer->tile_rows);
	work.tile_bytes = (uint64_t)work.chunks * layer->chunk_bytes + work.scales_bytes;
	return work;
}

static struct nn_range share(int32_t number, int32_t part, int32_t whole)
{
	return (struct nn_range){number * part, nn_min(part, whole - number * part)};
}

static struct nn_span span_of(const struct fulmine_nn_tensor *tensor, struct nn_range channels,
			      struct nn_range rows)
{
	return nn_in_l1(tensor) ? nn_whole_span(tensor) : fulmine_nn_span(tensor, channels, rows);
}

static void find_inputs(struct nn_step *step, int32_t chunk)
{
	const struct nn_work *work = step->work;
	const struct fulmine_nn_layer *layer = work->layer;

	step->groups = 1;
	if (work->filters) {
		int32_t inputs = work->source->channels / layer->groups;
		int32_t outputs = work->output->channels / layer->groups;

		step->groups = nn_parts(step->outputs.count, outputs);
		step->inputs = share(chunk, layer->tile_inputs, inputs);
		step->inputs.first += step->outputs.first / outputs * inputs;
		step->inputs.count *= step->groups;
	} else if (layer->engine == NN_RESHAPE) {
		int32_t from = work->source->height * work->source->width;
		int32_t to = layer->rows.length * layer->columns.length;

		step->inputs.first = step->outputs.first * to / from;
		step->inputs.count =
			nn_parts((step->outputs.first + step->outputs.count) * to, from) -
			step->inputs.first;
	} else {
		step->inputs = step->outputs;
		step->inputs.first += layer->first_channel;
	}
}

void fulmine_nn_step(const struct nn_work *work, int32_t number, struct nn_step *step)
{
	const struct fulmine_nn_layer *layer = work->layer;
	const struct nn_axis *rows = &layer->rows;
	const struct nn_axis *columns = &layer->columns;
	int32_t chunk = number % work->chunks;
	int32_t tile = number / work->chunks % work->tiles;
	int32_t band = number / work->chunks / work->tiles;

	step->work = work;
	step->first = chunk == 0;
	step->last = chunk == work->chunks - 1;
	step->outputs = share(tile, layer->tile_outputs, work->output->channels);
	step->rows = share(band, layer->tile_rows, work->output->height);
	step->weights_offset =
		layer->weights_offset + tile * work->tile_bytes + chunk * layer->chunk_bytes;

	int32_t start = step->rows.first * rows->pool_stride - rows->pool_pad;
	int32_t end = start + (step->rows.count - 1) * rows->pool_stride + rows->pool_size;

	step->kept.first = nn_max(start, 0);
	step->kept.count = nn_min(end, rows->length) - step->kept.first;
	step->height = (step->kept.count - 1) * rows->skip + 1;
	step->width = (columns->length - 1) * columns->skip + 1;
	step->plane_height = step->height + nn_max(layer->filter_size, rows->taps) - 1;
	step->plane_width = step->width + nn_max(layer->filter_size, columns->taps) - 1;
	step->top = rows->first + step->kept.first * rows->skip * rows->step;
	find_inputs(step, chunk);
	step->planes = (uint32_t)step->inputs.count * rows->pieces * rows->phases *
		       columns->pieces * columns->phases;

	struct nn_range read = {
		step->top,
		(step->height + rows->pieces * rows->taps - 2) * rows->step + rows->phases,
	};

	if (layer->engine == NN_RESHAPE) {
		read = (struct nn_range){0, work->source->height};
	} else if (layer->engine == NN_MOVE) {
		read = fulmine_nn_move_chunk(step, chunk);
	} else if (nn_on_dsp(layer)) {
		step->plane_height = read.count = (step->height - 1) * rows->step + rows->taps;
		step->plane_width = (step->width - 1) * columns->step + columns->taps;
	}
	step->span = span_of(work->source, step->inputs, read);
	/* A band's tiles read the same bricks, if they all filter the whole input in one step. */
	step->brings = !nn_in_l1(work->source) &&
		       (tile == 0 || !work->filters || work->chunks > 1 || layer->groups > 1);
}

struct nn_slot fulmine_nn_slot(const struct nn_step *step)
{
	const struct fulmine_nn_layer *layer = step->work->layer;
	int32_t area = layer->filter_size * layer->filter_size;
	struct nn_slot slot = {
		.weights = layer->slot_bytes - step->work->scales_bytes - layer->chunk_bytes,
	};

	if (nn_on_dsp(layer)) {
		slot.planes_end = FULMINE_CLUSTER_HARTS * fulmine_nn_patch_bytes(step);
	} else if (step->work->filters) {
		slot.planes_end = nn_whole_blocks((uint64_t)step->planes * step->plane_height *
						  step->plane_width * sizeof(int16_t));
		slot.filter_count = (uint64_t)step->planes *
				    nn_parts(step->outputs.count / step->groups, 16 / layer->bits);
	}
	slot.filters =
		layer->rows.taps * layer->columns.taps < area ? slot.planes_end : slot.weights;
	return slot;
}

bool fulmine_nn_batch(const struct nn_step *step, int32_t number, struct nn_batch *batch)
{
	const struct nn_work *work = step->work;

	*batch = (struct nn_batch){
		.outputs = share(number, work->layer->batch, step->outputs.count),
	};
	batch->outputs.first += step->outputs.first;
	batch->stored = span_of(work->output, batch->outputs, step->rows);
	if (work->residual != NULL) {
		struct nn_range channels = batch->outputs;
		struct nn_range rows =
			nn_is_vector(work->residual) ? (struct nn_range){0, 1} : step->kept;

		channels.first -= work->layer->residual_channel;
		batch->added = span_of(work->residual, channels, rows);
	}
	return batch->outputs.count > 0;
}
