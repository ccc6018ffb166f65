/* SPDX-License-Identifier: Apache-2.0 */
/* The cores' work on plain data in L1. Each task takes a `struct nn_task`, and splits by map. */
#ifndef FULMINE_NN_TASKS_H
#define FULMINE_NN_TASKS_H

#include "step.h"

struct nn_task {
	const struct nn_step *step;
	void *raw; /* the step's bricks */
	int16_t *planes;
	const uint16_t *weights;
	int16_t *sums;

	/* To finish a batch. */
	const struct fulmine_nn_scale *scales;
	struct nn_batch batch;
	void *stored;
	void *added;
};

/** From `raw` into `planes`. */
void fulmine_nn_gather(void *task, unsigned int hart, unsigned int harts);

/** What gathering is for the engine NN_MOVE. */
void fulmine_nn_move(void *task, unsigned int hart, unsigned int harts);

/** From `planes` and `weights` into `sums`, with HWCE's arithmetic and a filter of any size. */
void fulmine_nn_filter(void *task, unsigned int hart, unsigned int harts);

/** From `sums`, which it spoils, and `added` into `stored`. */
void fulmine_nn_finish(void *task, unsigned int hart, unsigned int harts);

/** Takes the values of a tile's map through the layer's curve, in place. */
void fulmine_nn_bend(const struct nn_task *task, int32_t map, int16_t *values, int32_t count);

/** Pads the layer's filters with zeros, to HWCE's size. */
void fulmine_nn_expand(const struct fulmine_nn_layer *layer, const uint16_t *weights,
		       uint16_t *filters, size_t count);

/** Runs a layer, whose buffers start at `l1`. The caller has claimed the queues. */
int fulmine_nn_run_layer(struct fulmine_nn *nn, const struct fulmine_nn_layer *layer,
			 uint32_t number, uint8_t *l1);

/** Runs every layer, from the first tensor to the last. */
int fulmine_nn_run_layers(struct fulmine_nn *nn);

#endif /* FULMINE_NN_TASKS_H */
