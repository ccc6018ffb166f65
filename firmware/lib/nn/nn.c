/* SPDX-License-Identifier: Apache-2.0 */
#include <fulmine/nn.h>

#include <errno.h>
#include <string.h>

#include <fulmine/l1.h>
#include <fulmine/port/board.h>
#include <fulmine/port/cluster.h>
#include <fulmine/port/power.h>
#include <fulmine/port/queue.h>
#include <fulmine/port/store.h>
#include <fulmine/region.h>

#include "outputs.h"
#include "tasks.h"

/* Takes the cipher, in the mode that offers AES, and a buffer in L1. */
static void *begin(size_t l1_bytes)
{
	fulmine_queue_claim();

	void *l1 = fulmine_l1_alloc(l1_bytes);

	if (l1 == NULL) {
		fulmine_queue_release();
	} else {
		fulmine_power_set_mode(FULMINE_POWER_MODE_CRY_CNN_SW);
	}
	return l1;
}

static int end(void *l1)
{
	int error = fulmine_queue_finish();

	fulmine_l1_free(l1);
	fulmine_queue_release();
	return error;
}

/* The weights start with a block of zeros. The other jobs try the scratch key and the buffers. */
static int check_keys(struct fulmine_nn *nn)
{
	static const uint8_t zeros[NN_BLOCK];
	uint8_t *block = begin(NN_BLOCK);

	if (block == NULL) {
		return -ENOMEM;
	}
	fulmine_queue_constants(nn->stage.weights, nn->weights, NN_BLOCK);
	if (nn->header->scratch_bytes > nn->options.l2_bytes) {
		fulmine_queue_fram_read(nn->stage.maps, 0, NN_BLOCK);
	}
	fulmine_queue_wait_memories();
	memcpy(block, nn->stage.weights, NN_BLOCK);
	fulmine_nn_decrypt_weights(nn, 0, block, NN_BLOCK);
	fulmine_queue_wait_cipher();

	bool ours = memcmp(block, zeros, NN_BLOCK) == 0;

	fulmine_queue_xts(&(struct fulmine_units){
		.key_slot = FULMINE_KEY_STORE_SLOT_NN_SCRATCH,
		.data = block,
		.unit_bytes = NN_BLOCK,
		.count = 1,
	});

	int error = end(block);

	if (error != 0 || ours) {
		return error;
	}
	return nn->sealed ? -EACCES : -EBADMSG;
}

static int load(struct fulmine_nn *nn, const struct fulmine_model *model)
{
	int error = fulmine_nn_read_program(nn, model);

	if (error != 0) {
		return error;
	}
	if (nn->header->scratch_bytes > fulmine_store_fram_size() - FULMINE_NN_SPARE_FRAM) {
		return -ENOSPC;
	}

	nn->input.channels = nn->tensors[0].channels;
	nn->input.height = nn->tensors[0].height;
	nn->input.width = nn->tensors[0].width;
	nn->sample_step = nn->header->sample_step;
	nn->sealed = nn->header->sealed;
	if (nn->header->scratch_bytes <= sizeof(nn->stage.tensors)) {
		nn->options.l2 = nn->stage.tensors;
		nn->options.l2_bytes = sizeof(nn->stage.tensors);
	}
	nn->fram_offset = fulmine_store_fram_size();
	if (nn->header->scratch_bytes > nn->options.l2_bytes) {
		nn->fram_offset -= nn->header->scratch_bytes;
	}
	nn->lines_fed = 0;
	nn->clipped = 0;
	return check_keys(nn);
}

int fulmine_nn_load(struct fulmine_nn *nn, const struct fulmine_model *model,
		    const struct fulmine_nn_options *options)
{
	nn->options = options != NULL ? *options : (struct fulmine_nn_options){0};
	if (nn->options.harts == 0) {
		nn->options.harts = FULMINE_CLUSTER_HARTS;
	}

	if (nn->options.l2 == NULL) {
		nn->options.l2_bytes = 0;
	}

	int error = nn->options.harts > FULMINE_CLUSTER_HARTS ? -EINVAL : load(nn, model);

	if (error != 0) {
		nn->header = NULL;
	}
	return error;
}

/* The stream is random and new after a reset or a restore, whatever the run's seed. */
static uint64_t new_nonce(void)
{
	static uint32_t inferences;

	return fulmine_board_stream() + inferences++;
}

/* Lines of the input: pixels, or else samples. */
struct strip {
	const uint8_t *pixels;
	const int16_t *samples;
	struct nn_range rows;
};

/*
 * The rows of one channel. `nn` and `strip` are in L2, so each field is read once.
 * Returns how many values are clipped, here or already by the sensor.
 */
static uint32_t scale_rows(const struct fulmine_nn *nn, const struct strip *strip, int32_t channel,
			   struct nn_range rows, const struct nn_span span, void *l1)
{
	const uint8_t *pixels = strip->pixels;
	const int16_t *samples = strip->samples;
	size_t stride = nn->input.channels;
	size_t at = (rows.first - strip->rows.first) * span.width * stride + channel;
	struct fulmine_nn_scale scale = nn->input_scales[(pixels ? 0 : stride) + channel];
	struct nn_cursor cursor = nn_cursor_at(&span, l1, channel, rows.first);
	uint32_t clipped = 0;

	for (; rows.count > 0; rows.count--, nn_cursor_down(&span, &cursor, 1)) {
		for (int16_t *to = cursor.row; to < cursor.row + span.width; at += stride) {
			int32_t given = pixels ? pixels[at] : samples[at];
			int32_t value = nn_scaled(given, scale);

			if (__builtin_expect(value != (int16_t)value, false)) {
				value = value < 0 ? INT16_MIN : INT16_MAX;
				clipped++;
			} else if (__builtin_expect(given == INT16_MIN || given == INT16_MAX,
						    false)) {
				clipped++;
			}
			*to++ = value;
		}
	}
	return clipped;
}

/* Some rows of a block of the input's channels, on their way into L1. */
struct part {
	const struct fulmine_nn *nn;
	const struct strip *strip;
	struct nn_range channels;
	struct nn_range rows;
	struct nn_span span;
	void *l1;
	uint32_t clipped[FULMINE_CLUSTER_HARTS];
};

/* The harts share the rows or, if those are few, the channels. */
static void scale_part(void *argument, unsigned int hart, unsigned int harts)
{
	struct part *part = argument;
	struct nn_range rows = part->rows;
	int32_t channel = part->channels.first, end = channel + part->channels.count, stride = 1;

	if (rows.count >= (int32_t)harts) {
		int32_t first = rows.count * hart / harts;

		rows = (struct nn_range){rows.first + first,
					 rows.count * (hart + 1) / harts - first};
	} else {
		channel += hart;
		stride = harts;
	}
	for (; channel < end; channel += stride) {
		part->clipped[hart] +=
			scale_rows(part->nn, part->strip, channel, rows, part->span, part->l1);
	}
}

/* As much of the strip's block of channels from `first` on as one transfer takes. */
static int32_t feed_bricks(struct fulmine_nn *nn, const struct strip *strip, int32_t channel,
			   int32_t first, void *l1)
{
	const struct fulmine_nn_tensor *input = &nn->tensors[0];
	struct nn_range channels = {channel,
				    nn_min(input->brick_channels, input->channels - channel)};
	struct nn_range rows = {first, strip->rows.first + strip->rows.count - first};
	struct nn_span span = fulmine_nn_span(input, channels, rows);

	span.bands.count = nn_min(span.bands.count, FULMINE_NN_STAGE_BYTES / span.brick_bytes);
	rows.count = nn_min(rows.count, span.bands.count * input->brick_rows);

	struct part part = {nn, strip, channels, rows, span, l1, {0}};

	fulmine_cluster_run(scale_part, &part, nn->options.harts);
	for (unsigned int hart = 0; hart < FULMINE_CLUSTER_HARTS; hart++) {
		nn->clipped += part.clipped[hart];
	}
	fulmine_nn_store_bricks(nn, &span, l1);
	return rows.count;
}

static int feed(struct fulmine_nn *nn, struct strip strip, uint32_t lines)
{
	if (nn->header == NULL) {
		return -EINVAL;
	}

	const struct fulmine_nn_tensor *input = &nn->tensors[0];
	uint32_t first = nn->lines_fed % input->height;
	uint32_t left = input->height - first;

	if (lines == 0 || lines > left || (lines < left && lines % input->brick_rows != 0)) {
		return -EINVAL;
	}

	void *l1 = begin(FULMINE_NN_STAGE_BYTES);

	if (l1 == NULL) {
		return -ENOMEM;
	}
	fulmine_region_begin("input");
	if (first == 0) {
		nn->nonce = new_nonce();
		nn->clipped = 0;
	}
	strip.rows = (struct nn_range){first, lines};
	for (int32_t channel = 0; channel < input->channels; channel += input->brick_channels) {
		for (uint32_t row = first; row < first + lines;) {
			row += feed_bricks(nn, &strip, channel, row, l1);
		}
	}

	int error = end(l1);

	fulmine_region_end();
	nn->lines_fed = error == 0 ? first + lines : 0;
	return error;
}

int fulmine_nn_feed_pixels(struct fulmine_nn *nn, const uint8_t *pixels, uint32_t lines)
{
	return feed(nn, (struct strip){.pixels = pixels}, lines);
}

int fulmine_nn_feed_samples(struct fulmine_nn *nn, const int16_t *samples, uint32_t lines)
{
	return feed(nn, (struct strip){.samples = samples}, lines);
}

static int read_scores(struct fulmine_nn *nn, int16_t *scores)
{
	void *l1 = begin(FULMINE_NN_STAGE_BYTES);

	if (l1 == NULL) {
		return -ENOMEM;
	}
	fulmine_nn_read_scores(nn, scores, l1);
	return end(l1);
}

/* Up to any softmax. */
static int infer(struct fulmine_nn *nn, int16_t *scores, size_t capacity)
{
	if (nn->header == NULL || capacity < nn->outputs) {
		return -EINVAL;
	}
	if (nn->lines_fed != nn->input.height) {
		return -ENODATA;
	}
	nn->lines_fed = 0;

	int error = fulmine_nn_run_layers(nn);

	if (error == 0) {
		FULMINE_REGION("output") {
			error = read_scores(nn, scores);
		}
	}
	return error;
}

int fulmine_nn_run(struct fulmine_nn *nn, int16_t *outputs, size_t capacity)
{
	int error = fulmine_nn_classify(nn, outputs, capacity, NULL, 0);

	return error < 0 ? error : 0;
}

int fulmine_nn_classify(struct fulmine_nn *nn, int16_t *outputs, size_t capacity,
			struct fulmine_nn_class *best, size_t count)
{
	int error = infer(nn, outputs, capacity);

	if (error != 0) {
		return error;
	}
	fulmine_region_begin("output");

	int found = fulmine_nn_rank(nn, outputs, best, count);

	fulmine_nn_take_softmaxes(nn, outputs);
	fulmine_region_end();
	return found;
}
