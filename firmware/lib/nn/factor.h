/* SPDX-License-Identifier: Apache-2.0 */
/* How an exact layer rounds a whole sum to its file's grid. */
#ifndef FULMINE_NN_FACTOR_H
#define FULMINE_NN_FACTOR_H

#include "step.h"

/* An exact layer's scale, as `requantised` in src/fulmine/nn/exact.py reads it. */
struct nn_factor {
	uint32_t bias;
	int32_t multiplier;
	int32_t shift;
	int32_t half;
};

static inline __attribute__((always_inline)) struct nn_factor
nn_factor_of(struct fulmine_nn_scale scale)
{
	int32_t shift = scale.shift & 31;

	return (struct nn_factor){scale.bias, scale.multiplier * 65536 + scale.shift - shift, shift,
				  1u << shift >> 1};
}

static inline __attribute__((always_inline)) int32_t nn_requantised(uint32_t sum,
								    struct nn_factor factor)
{
	uint32_t product = (int64_t)(int32_t)(sum + factor.bias) * factor.multiplier >> 32;

	return fulmine_clip((int32_t)(product + factor.half) >> factor.shift, 16);
}

#endif /* FULMINE_NN_FACTOR_H */
