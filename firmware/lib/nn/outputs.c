/* SPDX-License-Identifier: Apache-2.0 */
#include "outputs.h"

#include <errno.h>

#include "softmax.h"

#define MAX_OUTPUTS 64

static int32_t size_of(const struct fulmine_nn_tensor *tensor)
{
	return tensor->channels * tensor->height * tensor->width;
}

/* Format 1 has one output, the last tensor, which its header describes. */
static struct fulmine_nn_output output_of(const struct fulmine_nn *nn, uint32_t number)
{
	const struct fulmine_nn_tensor *last = &nn->tensors[nn->layer_count];

	if (nn->header->format > 1) {
		return nn->output_table[number];
	}
	return (struct fulmine_nn_output){
		.tensor = nn->layer_count,
		.channel_stride = last->height * last->width,
		.row_stride = last->width,
		.column_stride = 1,
		.softmax = nn->header->softmax != 0,
		.classes = size_of(last),
		.class_stride = 1,
		.exponent_rate = nn->header->exponent_rate,
		.step = nn->header->output_step,
	};
}

static bool output_suits(const struct fulmine_nn *nn, const struct fulmine_nn_output *output)
{
	if (!nn_within(output->tensor, 0, nn->layer_count) ||
	    nn_in_l1(&nn->tensors[output->tensor])) {
		return false;
	}

	const struct fulmine_nn_tensor *tensor = &nn->tensors[output->tensor];
	int32_t size = size_of(tensor);
	int64_t vectors = (int64_t)output->classes * output->class_stride;

	return output->channel_stride >= 0 && output->row_stride >= 0 &&
	       output->column_stride >= 0 &&
	       (int64_t)(tensor->channels - 1) * output->channel_stride +
			       (int64_t)(tensor->height - 1) * output->row_stride +
			       (int64_t)(tensor->width - 1) * output->column_stride <
		       size &&
	       nn_within(output->softmax, NN_NO_SOFTMAX, NN_LOG_SOFTMAX) &&
	       (output->softmax != NN_LOG_SOFTMAX || output->exponent_rate > 0) &&
	       output->classes > 0 && nn_within(vectors, 1, size) && size % (int32_t)vectors == 0;
}

int fulmine_nn_find_outputs(struct fulmine_nn *nn, const struct fulmine_model *model)
{
	size_t bytes;

	nn->output_table = fulmine_model_section(model, "OUTS", 0, &bytes);
	nn->parts = nn->header->format > 1 ? bytes / sizeof(*nn->output_table) : 1;
	nn->outputs = 0;
	if (!nn_within(nn->parts, 1, MAX_OUTPUTS)) {
		return -EBADMSG;
	}
	for (uint32_t i = 0; i < nn->parts; i++) {
		struct fulmine_nn_output output = output_of(nn, i);

		if (!output_suits(nn, &output)) {
			return -EBADMSG;
		}
		nn->outputs += size_of(&nn->tensors[output.tensor]);
	}
	nn->output_step = output_of(nn, 0).step;
	return 0;
}

int fulmine_nn_part(const struct fulmine_nn *nn, uint32_t number, struct fulmine_nn_part *part)
{
	if (nn->header == NULL || number >= nn->parts) {
		return -EINVAL;
	}
	*part = (struct fulmine_nn_part){0};
	for (uint32_t i = 0; i <= number; i++) {
		struct fulmine_nn_output output = output_of(nn, i);

		part->first += part->count;
		part->count = size_of(&nn->tensors[output.tensor]);
		part->step = output.step;
	}
	return 0;
}

static void unpack_brick(const struct fulmine_nn_tensor *tensor, struct fulmine_nn_output output,
			 int32_t block, int32_t band, const int16_t *brick, int16_t *scores)
{
	int32_t channel = block * tensor->brick_channels;
	int32_t row = band * tensor->brick_rows;
	int32_t channels = nn_min(tensor->brick_channels, tensor->channels - channel);
	int32_t rows = nn_min(tensor->brick_rows, tensor->height - row);
	int32_t width = tensor->width;
	int32_t area = tensor->brick_rows * width;

	scores += channel * output.channel_stride + row * output.row_stride;
	for (int32_t c = 0; c < channels; c++) {
		for (int32_t r = 0; r < rows; r++) {
			const int16_t *from = brick + c * area + r * width;
			int16_t *to = scores + c * output.channel_stride + r * output.row_stride;

			for (int32_t column = 0; column < width; column++) {
				to[column * output.column_stride] = from[column];
			}
		}
	}
}

/* As many bricks at a time as one transfer takes. */
static void read_output(struct fulmine_nn *nn, struct fulmine_nn_output output, int16_t *scores,
			uint8_t *l1)
{
	const struct fulmine_nn_tensor tensor = nn->tensors[output.tensor];
	struct nn_span span = nn_whole_span(&nn->tensors[output.tensor]);
	int32_t blocks = span.blocks.count;
	int32_t bands = span.bands.count;
	int32_t most = FULMINE_NN_STAGE_BYTES / span.brick_bytes;

	for (int32_t block = 0; block < blocks; block += span.blocks.count) {
		for (int32_t band = 0; band < bands; band += span.bands.count) {
			const uint8_t *brick = l1;

			span.blocks =
				(struct nn_range){block, nn_clamp(most / bands, 1, blocks - block)};
			span.bands = (struct nn_range){band, nn_min(most, bands - band)};
			fulmine_nn_load_bricks(nn, &span, l1);
			for (int32_t i = 0; i < span.blocks.count; i++) {
				for (int32_t j = 0; j < span.bands.count;
				     j++, brick += span.brick_bytes) {
					unpack_brick(&tensor, output, block + i, band + j,
						     (const int16_t *)brick, scores);
				}
			}
		}
	}
}

void fulmine_nn_read_scores(struct fulmine_nn *nn, int16_t *scores, void *l1)
{
	for (uint32_t i = 0; i < nn->parts; i++) {
		struct fulmine_nn_output output = output_of(nn, i);

		read_output(nn, output, scores, l1);
		scores += size_of(&nn->tensors[output.tensor]);
	}
}

static const char *name_of(const struct fulmine_nn *nn, uint32_t index)
{
	size_t at = 0;

	for (; index > 0 && at < nn->names_bytes; index--) {
		at += strlen(nn->names + at) + 1;
	}
	return at < nn->names_bytes ? nn->names + at : "";
}

/* Of equal scores, the lower class comes first. */
static size_t rank(const int16_t *scores, uint32_t outputs, struct fulmine_nn_class *best,
		   size_t count)
{
	size_t found = 0;

	for (uint32_t index = 0; index < outputs; index++) {
		size_t place = found;

		for (; place > 0 && scores[best[place - 1].index] < scores[index]; place--) {
			if (place < count) {
				best[place] = best[place - 1];
			}
		}
		if (place < count) {
			best[place].index = index;
			found += found < count;
		}
	}
	return found;
}

size_t fulmine_nn_rank(const struct fulmine_nn *nn, const int16_t *scores,
		       struct fulmine_nn_class *best, size_t count)
{
	if (count == 0) {
		return 0;
	}

	struct fulmine_nn_output output = output_of(nn, 0);
	int32_t size = size_of(&nn->tensors[output.tensor]);
	struct nn_softmax softmax = nn_softmax_of(scores, size, 1, output.exponent_rate);
	size_t found = rank(scores, size, best, count);

	for (size_t i = 0; i < found; i++) {
		best[i].probability = nn_probability(&softmax, scores[best[i].index]);
		best[i].name = name_of(nn, best[i].index);
	}
	return found;
}

static void take_softmax(const struct fulmine_nn_output *output, int16_t *vector)
{
	int32_t stride = output->class_stride;
	struct nn_softmax softmax =
		nn_softmax_of(vector, output->classes, stride, output->exponent_rate);
	bool logarithms = output->softmax == NN_LOG_SOFTMAX;
	int32_t offset = logarithms ? softmax.largest + nn_log_total(&softmax) : 0;

	for (int32_t at = 0; at < output->classes * stride; at += stride) {
		vector[at] = logarithms ? nn_max(vector[at] - offset, INT16_MIN)
					: nn_probability(&softmax, vector[at]);
	}
}

void fulmine_nn_take_softmaxes(const struct fulmine_nn *nn, int16_t *scores)
{
	for (uint32_t i = 0; i < nn->parts; i++) {
		struct fulmine_nn_output output = output_of(nn, i);
		int32_t size = size_of(&nn->tensors[output.tensor]);

		for (int32_t at = 0; output.softmax != NN_NO_SOFTMAX && at < size;
		     at += output.classes * output.class_stride) {
			for (int32_t vector = 0; vector < output.class_stride; vector++) {
				take_softmax(&output, scores + at + vector);
			}
		}
		scores += size;
	}
}
