/* SPDX-License-Identifier: Apache-2.0 */
/*
 * The pipeline of one layer. While HWCE filters step n in one slot of L1, the cores gather step
 * n + 1 into the other, and the uDMA and the DMA bring the ciphertext of its weights and of step
 * n + 2's maps. HWCRYPT shares HWCE's ports, so it decrypts those between two filters.
 * The DSP engines gather nothing ahead, so they have one slot, and only the uDMA runs beside them.
 */
#include <fulmine/port/cluster.h>
#include <fulmine/port/convolution.h>
#include <fulmine/port/power.h>
#include <fulmine/port/queue.h>

#include "dot.h"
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
	/* All its weights, if several bands use them and they fit in the stage; or else 0. */
	uint32_t staged_bytes;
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
	const struct nn_work *work = &line->work;
	struct nn_task task = task_for(line, number);
	uint8_t *slot = line->slots[number % 2];
	uint8_t *output = nn_resident(line->nn, work->output);

	task.stored = output != NULL ? output : slot;
	for (int32_t batch = 0; batch * work->layer->batch < task.step->outputs.count; batch++) {
		fulmine_nn_batch(task.step, batch, &task.batch);
		task.added = work->residual != NULL ? nn_resident(line->nn, work->residual) : NULL;
		if (work->residual != NULL && task.added == NULL) {
			task.added = slot + nn_buffer_bytes(&task.batch.stored);
			fulmine_nn_load_bricks(line->nn, &task.batch.added, task.added);
		}
		on_harts(line, fulmine_nn_finish, &task,
			 nn_min(task.batch.outputs.count, FULMINE_CLUSTER_HARTS));
		if (output == NULL) {
			fulmine_nn_store_bricks(line->nn, &task.batch.stored, task.stored);
		}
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

static void fetch_weights(const struct pipeline *line, int32_t number)
{
	struct fulmine_nn *nn = line->nn;
	const struct nn_step *step = step_at(line, number);

	if (line->staged_bytes > 0 ? number == 0 : weights_bytes(step) > 0) {
		fulmine_queue_constants(nn->stage.weights, nn->weights + step->weights_offset,
					line->staged_bytes > 0 ? line->staged_bytes
							       : weights_bytes(step));
	}
}

static fulmine_copy bring_weights(const struct pipeline *line, int32_t number)
{
	const struct nn_step *step = step_at(line, number);
	const uint8_t *stage = (const uint8_t *)line->nn->stage.weights;

	if (line->staged_bytes > 0) {
		stage += step->weights_offset - line->work.layer->weights_offset;
	}
	return fulmine_copy_in(weights_in(line, number), stage, weights_bytes(step));
}

/* What the harts do for step `now` and for `gathered`, which without a lead is the same one. */
static void work_on_harts(const struct pipeline *line, int32_t now, int32_t gathered)
{
	const struct fulmine_nn_layer *layer = line->work.layer;
	fulmine_task filter = layer->engine == NN_DOT         ? fulmine_nn_dot
			      : layer->engine == NN_DEPTHWISE ? fulmine_nn_depthwise
			      : layer->engine == NN_CORES     ? fulmine_nn_filter
							      : NULL;
	struct nn_task task;

	if (gathered >= 0 && gathered < nn_steps(&line->work) && !nn_on_dsp(layer)) {
		task = task_for(line, gathered);
		on_harts(line, fulmine_nn_gather, &task, layer->gather_harts);
	}
	if (now >= 0 && filter != NULL) {
		task = task_for(line, now);
		on_harts(line, filter, &task, FULMINE_CLUSTER_HARTS);
	}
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
	if (next != NULL) {
		fetch_weights(line, now + 1);
	}
	if (maps != NULL && maps->brings) {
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
	if (next_maps != NULL && next_maps->brings) {
		fulmine_nn_fetch(nn, &next_maps->span, nn->stage.maps);
	}
	work_on_harts(line, now, gathered);

	if (now + 1 < nn_steps(&line->work)) {
		fulmine_queue_wait_memories();
	}
	if (next_maps != NULL && next_maps->brings) {
		line->arriving = fulmine_nn_bring(nn, &next_maps->span, nn->stage.maps, line->raw);
	}
	if (next != NULL && nn_slots(layer) > 1) {
		line->arriving = bring_weights(line, now + 1);
	}
	if (layer->engine == NN_HWCE) {
		note(line, fulmine_convolution_wait());
	}
	fulmine_power_set_mode(FULMINE_POWER_MODE_CRY_CNN_SW);
	if (step != NULL && step->last) {
		finish_tile(line, now);
	}
	if (next != NULL && nn_slots(layer) == 1) {
		line->arriving = bring_weights(line, now + 1);
	}
}

int fulmine_nn_run_layer(struct fulmine_nn *nn, const struct fulmine_nn_layer *layer,
			 uint32_t number, uint8_t *l1)
{
	uint8_t *slots = l1 + layer->raw_bytes + layer->sums_bytes;
	struct pipeline line = {
		.nn = nn,
		.work = fulmine_nn_work(nn, layer, number),
		.sums = (int16_t *)(l1 + layer->raw_bytes),
		.slots = {slots, slots + (nn_slots(layer) - 1) * layer->slot_bytes},
		.arriving = fulmine_copy_in(l1, nn->stage.maps, 0),
	};
	int32_t lead = line.work.filters && !nn_on_dsp(layer) ? 1 : 0;
	int32_t steps = nn_steps(&line.work);
	uint64_t flash_bytes = line.work.tiles * line.work.tile_bytes;

	line.raw = nn_in_l1(line.work.source) ? nn_resident(nn, line.work.source) : l1;
	if (line.work.bands > 1 && flash_bytes <= FULMINE_NN_STAGE_BYTES) {
		line.staged_bytes = flash_bytes;
	}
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
