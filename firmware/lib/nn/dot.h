/* SPDX-License-Identifier: Apache-2.0 */
/*
 * The engines that use the harts' DSP instructions, with 8-bit weights. A step's sum is exact,
 * and is then rounded and added as one pass of HWCE is. An exact layer adds up its steps' sums
 * first, and rounds the total to its file's grid.
 */
#ifndef FULMINE_NN_DOT_H
#define FULMINE_NN_DOT_H

#include "step.h"

/* NN_DOT drops the low byte of its sums before it rounds them. */
#define NN_DOT_MIN_QF 8
#define NN_DOT_MAX_QF 30

#define NN_DEPTHWISE_TAPS 3

/** What each hart takes of the slot, for its copy of the inputs. */
uint64_t fulmine_nn_patch_bytes(const struct nn_step *step);

/** What the step takes of the layer's sums, with any engine. */
uint64_t fulmine_nn_sums_bytes(const struct nn_step *step);

/** What the step reads of its chunk of weights. */
uint64_t fulmine_nn_dot_weights_bytes(const struct nn_step *step);

/** Each takes a `struct nn_task`, from `raw` and `weights` into `sums`. */
void fulmine_nn_dot(void *task, unsigned int hart, unsigned int harts);
void fulmine_nn_depthwise(void *task, unsigned int hart, unsigned int harts);

#endif /* FULMINE_NN_DOT_H */
