/* SPDX-License-Identifier: Apache-2.0 */
/*
 * Everything is checked here, so that nothing need be while a network runs. The fields' ranges
 * keep the arithmetic of step.c within its types; then each step must stay within its buffers.
 */
#include <errno.h>
#include <string.h>

#include <fulmine/port/cluster.h>
#include <fulmine/regs/power.h>

#include "dot.h"
#include "move.h"
#include "outputs.h"

#define MAX_STRIDE  255
#define MAX_SKIP    5
#define MAX_TAPS    (FULMINE_NN_STAGE_BYTES / 2)
#define MAX_STEPS   (1 << 22)
#define MAX_SCRATCH (1 << 24)
#define MAX_L1      (58 * 1024)
#define MAX_QF      62
#define MAX_SHIFT   30

/* Also makes room for it in what the network takes of L1. */
static bool tensor_suits(struct fulmine_nn *nn, const struct fulmine_nn_tensor *tensor)
{
	bool in_l1 = nn_in_l1(tensor);

	if (!nn_within(tensor->channels, 1, NN_MAX_SIDE) ||
	    !nn_within(tensor->height, 1, NN_MAX_SIDE) ||
	    !nn_within(tensor->width, 1, NN_MAX_SIDE) ||
	    !nn_within(tensor->brick_channels, in_l1 ? tensor->channels : 1, tensor->channels) ||
	    !nn_within(tensor->brick_rows, in_l1 ? tensor->height : 1, tensor->height) ||
	    (int64_t)tensor->brick_channels * tensor->brick_rows * tensor->width >
		    (in_l1 ? MAX_L1 : FULMINE_NN_STAGE_BYTES) / 2) {
		return false;
	}

	struct nn_span all = nn_whole_span(tensor);
	uint64_t end = (tensor->offset & ~NN_IN_L1) +
		       (uint64_t)all.blocks.count * all.bands.count * all.brick_bytes;

	if (!in_l1) {
		return end <= nn->header->scratch_bytes;
	}
	if (end > MAX_L1 || tensor->offset % NN_BLOCK != 0) {
		return false;
	}
	nn->l1_bytes = nn_max(nn->l1_bytes, end);
	return true;
}

static bool axis_suits(const struct fulmine_nn_layer *layer, const struct nn_axis *axis,
		       int32_t result)
{
	bool on_hwce = layer->engine == NN_HWCE;
	bool filters = nn_filters(layer);
	bool pools = layer->pooling != NN_NO_POOLING;

	return nn_within(axis->first, -NN_MAX_SIDE, NN_MAX_SIDE) &&
	       nn_within(axis->step, 1, MAX_STRIDE) &&
	       nn_within(axis->phases, 1, filters && !nn_on_dsp(layer) ? axis->step : 1) &&
	       nn_within(axis->pieces, 1, on_hwce ? MAX_TAPS : 1) &&
	       nn_within(axis->taps, 1,
			 on_hwce   ? layer->filter_size
			 : filters ? MAX_TAPS
				   : 1) &&
	       nn_within(axis->skip, 1, on_hwce ? MAX_SKIP : 1) &&
	       nn_within(axis->length, 1, NN_MAX_SIDE) &&
	       nn_within(axis->pool_size, 1, pools ? NN_MAX_SIDE : 1) &&
	       nn_within(axis->pool_stride, 1, pools ? NN_MAX_SIDE : 1) &&
	       nn_within(axis->pool_pad, 0, axis->pool_size - 1) &&
	       (pools || axis->length == result) &&
	       (int64_t)(result - 1) * axis->pool_stride - axis->pool_pad < axis->length;
}

static bool buffer_suits(int32_t bytes, int32_t most)
{
	return nn_within(bytes, 0, most) && bytes % NN_BLOCK == 0;
}

static bool dsp_suits(const struct fulmine_nn_layer *layer)
{
	if (layer->bits != 8 || layer->qf > NN_DOT_MAX_QF) {
		return false;
	}
	return layer->engine == NN_DOT
		       ? layer->qf >= NN_DOT_MIN_QF
		       : layer->engine == NN_DEPTHWISE && layer->rows.taps == NN_DEPTHWISE_TAPS &&
				 layer->columns.taps == NN_DEPTHWISE_TAPS;
}

static bool fields_suit(const struct fulmine_nn_layer *layer, int32_t number,
			const struct fulmine_nn_tensor *output)
{
	const struct nn_axis *rows = &layer->rows;
	const struct nn_axis *columns = &layer->columns;
	int32_t size = layer->filter_size;

	return (nn_within(layer->engine, NN_HWCE, NN_MOVE) || dsp_suits(layer)) &&
	       nn_within(layer->source, 0, number) &&
	       nn_within(layer->residual, NN_NO_TENSOR, number) &&
	       (layer->engine == NN_HWCE ? size == 3 || size == 5 : size == 0) &&
	       (layer->bits == 16 || layer->bits == 8 || layer->bits == 4) &&
	       nn_within(layer->pooling, NN_NO_POOLING, NN_MEAN_WITH_PADDING) &&
	       axis_suits(layer, rows, output->height) &&
	       axis_suits(layer, columns, output->width) &&
	       (int64_t)rows->pieces * rows->phases * columns->pieces * columns->phases <=
		       MAX_TAPS &&
	       (int64_t)rows->pool_size * columns->pool_size <= NN_MAX_SIDE &&
	       nn_within(layer->first_channel, -NN_MAX_SIDE, NN_MAX_SIDE) &&
	       nn_within(layer->groups, 1, output->channels) &&
	       nn_within(layer->tile_rows, 1, output->height) &&
	       nn_within(layer->tile_outputs, 1, output->channels) &&
	       nn_within(layer->tile_inputs, 1, NN_MAX_SIDE) &&
	       nn_within(layer->batch, 1, layer->tile_outputs) &&
	       nn_within(layer->gather_harts, 1, FULMINE_CLUSTER_HARTS) &&
	       nn_within(layer->mode, FULMINE_POWER_MODE_CRY_CNN_SW,
			 layer->engine == NN_HWCE ? FULMINE_POWER_MODE_KEC_CNN_SW
						  : FULMINE_POWER_MODE_SW) &&
	       buffer_suits(layer->raw_bytes, FULMINE_NN_STAGE_BYTES) &&
	       buffer_suits(layer->chunk_bytes, FULMINE_NN_STAGE_BYTES) &&
	       buffer_suits(layer->sums_bytes, MAX_L1) && buffer_suits(layer->slot_bytes, MAX_L1) &&
	       buffer_suits(layer->l1_offset, MAX_L1 - nn_l1_bytes(layer)) &&
	       nn_within(layer->qf, 0, MAX_QF) &&
	       nn_within(layer->exactness, NN_INEXACT, NN_EXACT_OF_BYTES) &&
	       nn_within(layer->residual_multiplier, -INT16_MAX,
			 layer->exactness == NN_INEXACT ? INT16_MAX : INT32_MAX) &&
	       nn_within(layer->residual_shift, 0, MAX_SHIFT) &&
	       nn_within(layer->combining, NN_ADD, NN_MULTIPLY) &&
	       nn_within(layer->residual_channel, 0, output->channels - 1) &&
	       nn_within(layer->curve, NN_NO_CURVE, NN_TABLE) &&
	       nn_within(layer->curve_shift, 0, NN_MAX_CURVE_SHIFT) &&
	       nn_within(layer->low, INT16_MIN, INT16_MAX) &&
	       nn_within(layer->high, layer->low, INT16_MAX);
}

/* A brick is stored whole, so the parts in which a tensor is made must not share one. */
static bool holds_whole_bricks(int32_t part, int32_t whole, int32_t brick)
{
	return part == whole || part % brick == 0;
}

static bool shapes_suit(const struct nn_work *work)
{
	const struct fulmine_nn_layer *layer = work->layer;
	const struct fulmine_nn_tensor *source = work->source;
	const struct fulmine_nn_tensor *residual = work->residual;
	const struct fulmine_nn_tensor *output = work->output;
	int32_t channels = output->channels;
	int32_t in_group = channels / layer->groups;

	if (!nn_in_l1(output) &&
	    !(holds_whole_bricks(layer->tile_rows, output->height, output->brick_rows) &&
	      holds_whole_bricks(layer->tile_outputs, channels, output->brick_channels) &&
	      holds_whole_bricks(layer->batch, layer->tile_outputs, output->brick_channels))) {
		return false;
	}
	if (residual != NULL &&
	    (layer->residual_channel + residual->channels > channels ||
	     (layer->combining == NN_MULTIPLY && residual->channels != channels) ||
	     (!nn_is_vector(residual) && (residual->height != layer->rows.length ||
					  residual->width != layer->columns.length)))) {
		return false;
	}
	if (layer->engine == NN_RESHAPE) {
		return (int64_t)channels * layer->rows.length * layer->columns.length ==
		       source->channels * source->height * source->width;
	}
	if (layer->engine == NN_DEPTHWISE && layer->groups != source->channels) {
		return false;
	}
	if (layer->exactness != NN_INEXACT && work->filters && !nn_on_dsp(layer)) {
		return false;
	}
	if (layer->groups == 1) {
		return true;
	}
	/* A tile holds part of one group, or several whole groups. */
	return channels % layer->groups == 0 && source->channels % layer->groups == 0 &&
	       (in_group % layer->tile_outputs == 0 ||
		(layer->tile_outputs % in_group == 0 && work->chunks == 1));
}

static bool step_suits(const struct nn_step *step)
{
	const struct fulmine_nn_layer *layer = step->work->layer;

	if (nn_buffer_bytes(&step->span) > layer->raw_bytes || step->planes > NN_MAX_SIDE ||
	    fulmine_nn_sums_bytes(step) > (uint64_t)layer->sums_bytes) {
		return false;
	}

	struct nn_slot slot = fulmine_nn_slot(step);
	uint64_t words = slot.filter_count * layer->rows.taps * layer->columns.taps;
	uint64_t expanded = slot.filter_count * layer->filter_size * layer->filter_size;
	struct nn_batch batch;

	for (int32_t number = 0; step->last && fulmine_nn_batch(step, number, &batch); number++) {
		int32_t stored = nn_buffer_bytes(&batch.stored);
		int32_t added = nn_buffer_bytes(&batch.added);

		if (nn_max(stored, added) > FULMINE_NN_STAGE_BYTES ||
		    stored + added > layer->slot_bytes - step->work->scales_bytes) {
			return false;
		}
	}
	if (nn_on_dsp(layer)) {
		return fulmine_nn_dot_weights_bytes(step) <= (uint64_t)layer->chunk_bytes &&
		       slot.planes_end <= slot.weights;
	}
	if (layer->rows.taps * layer->columns.taps >= layer->filter_size * layer->filter_size) {
		expanded = 0;
	}
	return words * sizeof(uint16_t) <= (uint64_t)layer->chunk_bytes &&
	       slot.planes_end + expanded * sizeof(uint16_t) <= slot.weights;
}

static bool layer_suits(const struct fulmine_nn *nn, const struct fulmine_nn_layer *layer,
			uint32_t number, size_t weights_bytes, int64_t *steps_left)
{
	if (!fields_suit(layer, number, &nn->tensors[number + 1]) ||
	    (layer->engine == NN_MOVE && !fulmine_nn_move_suits(nn, layer, number))) {
		return false;
	}

	struct nn_work work = fulmine_nn_work(nn, layer, number);
	int32_t fetched = layer->chunk_bytes + work.scales_bytes;
	struct nn_step step;

	*steps_left -= (int64_t)work.bands * work.tiles * work.chunks;
	if (*steps_left < 0 || !shapes_suit(&work) ||
	    fetched > nn_min(FULMINE_NN_STAGE_BYTES, layer->slot_bytes) ||
	    layer->weights_offset + work.tiles * work.tile_bytes > weights_bytes) {
		return false;
	}
	for (int32_t i = 0; i < nn_steps(&work); i++) {
		fulmine_nn_step(&work, i, &step);
		if (!step_suits(&step)) {
			return false;
		}
	}
	return true;
}

static bool names_suit(const char *name, size_t bytes)
{
	for (size_t length; bytes > 0; name += length + 1, bytes -= length + 1) {
		const char *end = memchr(name, '\0', bytes);

		if (end == NULL || (length = end - name) > FULMINE_NN_MAX_NAME) {
			return false;
		}
	}
	return true;
}

/* A picture may come line by line. */
static bool input_suits(const struct fulmine_nn_tensor *input, size_t scales_bytes)
{
	return (input->width == 1 || input->brick_rows == 1) &&
	       scales_bytes == 2 * input->channels * sizeof(struct fulmine_nn_scale);
}

int fulmine_nn_read_program(struct fulmine_nn *nn, const struct fulmine_model *model)
{
	size_t header_bytes, tensors_bytes, layers_bytes, scales_bytes, weights_bytes;
	int64_t steps_left = MAX_STEPS;

	nn->header = fulmine_model_section(model, "NNET", 0, &header_bytes);
	nn->tensors = fulmine_model_section(model, "TENS", 0, &tensors_bytes);
	nn->layers = fulmine_model_section(model, "LAYR", 0, &layers_bytes);
	nn->input_scales = fulmine_model_section(model, "NORM", 0, &scales_bytes);
	nn->names = fulmine_model_section(model, "NAME", 0, &nn->names_bytes);
	nn->moves = fulmine_model_section(model, "MOVE", 0, &nn->moves_bytes);
	nn->weights = fulmine_model_section(model, "WGHT", 0, &weights_bytes);
	if (model->kind != FULMINE_MODEL_NETWORK || header_bytes != sizeof(*nn->header) ||
	    nn_layer_bytes(nn->header->format) == 0) {
		return -ENOTSUP;
	}
	nn->layer_count = layers_bytes / nn_layer_bytes(nn->header->format);
	if (tensors_bytes != (nn->layer_count + 1) * sizeof(*nn->tensors) ||
	    weights_bytes < NN_BLOCK || nn->header->scratch_bytes > MAX_SCRATCH ||
	    !names_suit(nn->names, nn->names_bytes) || nn_in_l1(&nn->tensors[0]) ||
	    !tensor_suits(nn, &nn->tensors[0])) {
		return -EBADMSG;
	}
	nn->l1_bytes = 0;
	for (uint32_t i = 0; i < nn->layer_count; i++) {
		struct fulmine_nn_layer layer;

		nn_read_layer(&layer, nn->layers, nn->header->format, i);
		if (!tensor_suits(nn, &nn->tensors[i + 1]) ||
		    !layer_suits(nn, &layer, i, weights_bytes, &steps_left)) {
			return -EBADMSG;
		}
		nn->l1_bytes = nn_max(nn->l1_bytes, layer.l1_offset + nn_l1_bytes(&layer));
	}
	return input_suits(&nn->tensors[0], scales_bytes) ? fulmine_nn_find_outputs(nn, model)
							  : -EBADMSG;
}
