/* SPDX-License-Identifier: Apache-2.0 */
/* From a network's last tensors to its outputs. src/fulmine/nn/outputs.py is the twin. */
#ifndef FULMINE_NN_OUTPUTS_H
#define FULMINE_NN_OUTPUTS_H

#include "bricks.h"

/** Checks the model's outputs against its tensors, which are sound, and notes them in `nn`. */
int fulmine_nn_find_outputs(struct fulmine_nn *nn, const struct fulmine_model *model);

/** Reads every output, up to any softmax. `l1` has room for a stage. */
void fulmine_nn_read_scores(struct fulmine_nn *nn, int16_t *scores, void *l1);

/** Stores the first output's best classes, and returns their number. */
size_t fulmine_nn_rank(const struct fulmine_nn *nn, const int16_t *scores,
		       struct fulmine_nn_class *best, size_t count);

void fulmine_nn_take_softmaxes(const struct fulmine_nn *nn, int16_t *scores);

#endif /* FULMINE_NN_OUTPUTS_H */
