/* SPDX-License-Identifier: Apache-2.0 */
/* One layer after another, and what they hold of L1 meanwhile. */
#include <errno.h>

#include <fulmine/l1.h>
#include <fulmine/port/queue.h>
#include <fulmine/region.h>

#include "tasks.h"

/* With the 58 kB that the layers may take, it still fits what either port leaves of L1. */
#define STACK_BYTES 2048

struct run {
	struct fulmine_nn *nn;
	uint32_t next;
	int error;
};

static const char *region_of(const struct fulmine_nn_layer *layer)
{
	return layer->engine == NN_HWCE ? "conv" : nn_filters(layer) ? "dense" : "copy";
}

/*
 * Runs layers for as long as one leaves a tensor in L1 for a later one. The harts read the layer
 * for every row, so they get a copy on this stack, which is in L1.
 */
static void run_chain(void *argument)
{
	struct run *run = argument;
	struct fulmine_nn *nn = run->nn;
	struct fulmine_nn_layer layer;

	do {
		nn_read_layer(&layer, nn->layers, nn->header->format, run->next);
		FULMINE_REGION(region_of(&layer)) {
			run->error = fulmine_nn_run_layer(nn, &layer, run->next++,
							  nn->l1 + layer.l1_offset);
		}
	} while (layer.keeps_l1 && run->error == 0 && run->next < nn->layer_count);
}

/* Other threads may use the cipher and L1 between two chains. */
int fulmine_nn_run_layers(struct fulmine_nn *nn)
{
	struct run run = {.nn = nn};

	while (run.error == 0 && run.next < nn->layer_count) {
		fulmine_queue_claim();
		nn->l1 = fulmine_l1_alloc(nn->l1_bytes);
		if (nn->l1 == NULL) {
			run.error = -ENOMEM;
		} else {
			fulmine_l1_call(run_chain, &run, STACK_BYTES);
		}
		fulmine_l1_free(nn->l1);
		fulmine_queue_release();
	}
	return run.error;
}
