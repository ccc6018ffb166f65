/* SPDX-License-Identifier: Apache-2.0 */
/*
 * The pipeline of one layer. While HWCE filters step n in one slot of L1, the cores gather step
 * n + 1 into the other, and the uDMA and the DMA bring the ciphertext of its weights and of step
 * n + 2's maps. HWCRYPT shares HWCE's ports, so it decrypts those between two filters.
 */
#include <fulmine/port/cluster.h>
#include <fulmine/port/convolution.h>
#include <fulmine/port/power.h>
#include <fulmine/port/queue.h>

#include "tasks.h"

/* The steps in flight: the one being filtered and the two after it. */
#define WINDOW 3

struct pipeline {
	struct fulmine_nn *nn;
	struct nn_work work;
	struct nn_step steps[WINDOW];
	uint8_t *raw;
	int16_t *sums;
	uint8_t *slots[2];
	fulmine_copy arriving;
	int error;
};

/* Step `number`, which must be in flight; or NULL if the layer has none such. */
static const struct nn_step *step_at(const struct pipeline *line, int32_t number)
{
	return number >= 0 && number < nn_steps(&line->work) ? &line->steps[number % WINDOW] : NULL;
}

static uint8_t *scales_in(const struct pipeline *line, int32_t number)
{
	return line->slots[number % 2] + line->work.layer->slot_bytes - line->work.scales_bytes;
}

static uint8_t *weights_in(const struct pipeline *line, int32_t number)
{
	return scales_in(line, number) - line->work.layer->chunk_bytes;
}

/* A tile's scales follow its last chunk, in flash as in the slot. */
static size_t weights_bytes(const struct nn_step *step)
{
	return step->work->layer->chunk_bytes + (step->last ? step->work->scales_bytes : 0);
}

static void on_harts(const struct pipeline *line, fulmine_task task, void *argument, int32_t harts)
{
	harts = nn_min(harts, line->nn->options.harts);
	if (harts == 1) {
		task(argument, 0, 1);
	} else {
		fulmine_cluster_run(task, argument, harts);
	}
}

static void note(struct pipeline *line, int error)
{
	line->error = line->error != 0 ? line->error : error;
}

static void decrypt_weights(const struct pipeline *line, int32_t number)
{
	const struct nn_step *step = step_at(line, number);
	int32_t chunk_bytes = line->work.layer->chunk_bytes;

	if (chunk_bytes > 0) {
		fulmine_nn_decrypt_weights(line->nn, step->weights_offset, weights_in(line, number),
					   chunk_bytes);
	}
	if (step->last) {
		fulmine_nn_decrypt_weights(line->nn, step->weights_offset + chunk_bytes,
					   scales_in(line, number), line->work.scales_bytes);
	}
}

static void start_hwce(struct pipeline *line, int32_t number)
{
	const struct nn_step *step = step_at(line, number);
	const struct fulmine_nn_layer *layer = line->work.layer;
	struct nn_slot slot = fulmine_nn_slot(step);
	uint8_t *memory = line->slots[number % 2];
	struct fulmine_convolution group = {
		.x = (int16_t *)memory,
		.inputs = step->planes / step->groups,
		.height = step->plane_height,
		.width = step->plane_width,
		.weights = (uint16_t *)(memory + slot.filters),
		.size = layer->filter_size,
		.weight_bits = layer->bits,
		.qf = layer->qf,
		.y = line->sums,
		.outputs = step->outputs.count / step->groups,
	};

	if (slot.filters != slot.weights) {
		fulmine_nn_expand(layer, (uint16_t *)(memory + slot.weights),
				  (uint16_t *)(memory + slot.filters), slot.filter_count);
	}
	for (int32_t i = 0; i < step->groups; i++) {
		struct fulmine_convolution checked;

		group.y_in = step->first ? NULL : group.y;
		if (!line->nn->options.software) {
			note(line, fulmine_convolution_start(&group));
		} else if (fulmine_convolution_check(&group, &checked) == 0) {
			on_harts(line, fulmine_convolution_software, &checked,
				 FULMINE_CLUSTER_HARTS);
		}
		group.x += group.inputs * group.height * group.width;
		group.weights += fulmine_convolution_words(group.outputs, group.inputs, group.size,
							   group.weight_bits);
		group.y += group.outputs * step->height * step->width;
	}
}

static struct nn_task task_for(const struct pipeline *line, int32_t number)
{
	return (struct nn_task){
		.step = step_at(line, number),
		.raw = line->raw,
		/* Without a filter, what is gathered is the sums. */
		.planes = line->work.filters ? (int16_t *)line->slots[number % 2] : line->sums,
		.weights = (uint16_t *)weights_in(line, number),
		.sums = line->sums,
		.scales = (struct fulmine_nn_scale *)scales_in(line, number),
	};
}

static void finish_tile(const struct pipeline *line, int32_t number)
{
	struct nn_task task = task_for(line, number);

	task.stored = line->slots[number % 2];
	for (int32_t batch = 0; fulmine_nn_batch(task.step, batch, &task.batch); batch++) {
		if (line->work.residual != NULL) {
			task.added = (uint8_t *)task.stored + nn_span_bytes(&task.batch.stored);
			fulmine_nn_load_bricks(line->nn, &task.batch.added, task.added);
		}
		on_harts(line, fulmine_nn_finish, &task,
			 nn_min(task.batch.outputs.count, FULMINE_CLUSTER_HARTS));
		fulmine_nn_store_bricks(line->nn, &task.batch.stored, task.stored);
	}
}

/* Only AES needs the slowest clock. The compiler has worked out whether leaving it pays. */
static unsigned int working_mode(const struct pipeline *line)
{
	const struct fulmine_nn_options *options = &line->nn->options;
	bool on_hwce = line->work.layer->engine == NN_HWCE;

	if (on_hwce && options->software) {
		return FULMINE_POWER_MODE_SW;
	}
	if (options->always_switch) {
		return on_hwce ? FULMINE_POWER_MODE_KEC_CNN_SW : FULMINE_POWER_MODE_SW;
	}
	return line->work.layer->mode;
}

/* Filters step `now` and gathers `gathered`. Their ciphertext is on its way into L1. */
static void advance(struct pipeline *line, int32_t now, int32_t gathered)
{
	struct fulmine_nn *nn = line->nn;
	const struct fulmine_nn_layer *layer = line->work.layer;
	const struct nn_step *step = step_at(line, now);
	const struct nn_step *next = step_at(line, now + 1);
	const struct nn_step *maps = step_at(line, gathered);
	const struct nn_step *next_maps = step_at(line, gathered + 1);

	fulmine_copy_wait(line->arriving);
	if (next != NULL && weights_bytes(next) > 0) {
		fulmine_queue_constants(nn->stage.weights, nn->weights + next->weights_offset,
					weights_bytes(next));
	}
	if (maps != NULL) {
		fulmine_nn_decrypt(nn, &maps->span, line->raw);
	}
	if (step != NULL) {
		decrypt_weights(line, now);
	}
	fulmine_queue_wait_cipher();

	if (step != NULL) {
		fulmine_power_set_mode(working_mode(line));
	}
	if (step != NULL && layer->engine == NN_HWCE) {
		start_hwce(line, now);
	}
	if (next_maps != NULL) {
		fulmine_nn_fetch(nn, &next_maps->span, nn->stage.maps);
	}
	if (maps != NULL) {
		struct nn_task task = task_for(line, gathered);

		on_harts(line, fulmine_nn_gather, &task, layer->gather_harts);
	}
	if (step != NULL && layer->engine == NN_CORES) {
		struct nn_task task = task_for(line, now);

		on_harts(line, fulmine_nn_filter, &task, FULMINE_CLUSTER_HARTS);
	}

	fulmine_queue_wait_memories();
	if (next != NULL) {
		line->arriving = fulmine_copy_in(weights_in(line, now + 1), nn->stage.weights,
						 weights_bytes(next));
	}
	if (next_maps != NULL) {
		line->arriving =
			fulmine_copy_in(line->raw, nn->stage.maps, nn_span_bytes(&next_maps->span));
	}
	note(line, fulmine_convolution_wait());
	fulmine_power_set_mode(FULMINE_POWER_MODE_CRY_CNN_SW);
	if (step != NULL && step->last) {
		finish_tile(line, now);
	}
}

int fulmine_nn_run_layer(struct fulmine_nn *nn, const struct fulmine_nn_layer *layer,
			 uint32_t number, uint8_t *l1)
{
	uint8_t *slots = l1 + layer->raw_bytes + layer->sums_bytes;
	struct pipeline line = {
		.nn = nn,
		.work = fulmine_nn_work(nn, layer, number),
		.raw = l1,
		.sums = (int16_t *)(l1 + layer->raw_bytes),
		.slots = {slots, slots + layer->slot_bytes},
		.arriving = fulmine_copy_in(l1, nn->stage.maps, 0),
	};
	int32_t lead = line.work.filters ? 1 : 0;
	int32_t steps = nn_steps(&line.work);

	for (int32_t now = -1 - lead; now < steps; now++) {
		int32_t newest = now + lead + 1;

		if (newest < steps) {
			fulmine_nn_step(&line.work, newest, &line.steps[newest % WINDOW]);
		}
		advance(&line, now, now + lead);
	}
	note(&line, fulmine_queue_finish());
	return line.error;
}
