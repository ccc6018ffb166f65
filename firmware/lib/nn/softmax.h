/* SPDX-License-Identifier: Apache-2.0 */
/* A softmax in integers, as in src/fulmine/nn/outputs.py. */
#ifndef FULMINE_NN_SOFTMAX_H
#define FULMINE_NN_SOFTMAX_H

#include "program.h"

struct nn_softmax {
	uint32_t exponent_rate;
	int32_t largest;
	uint64_t total;
};

/* e to the score less the largest, with 30 fractional bits. */
static inline uint32_t nn_power(const struct nn_softmax *softmax, int32_t score)
{
	uint64_t exponent = (uint64_t)(softmax->largest - score) * softmax->exponent_rate >> 8;
	uint32_t f = exponent & 0xffff;
	uint32_t mantissa = 0x10000 - (f * (45323 - (f * (15142 - (f * 2589 >> 16)) >> 16)) >> 16);

	return exponent >> 16 < 31 ? mantissa << 14 >> (exponent >> 16) : 0;
}

static inline struct nn_softmax nn_softmax_of(const int16_t *scores, size_t count, size_t stride,
					      uint32_t rate)
{
	struct nn_softmax softmax = {.exponent_rate = rate, .largest = INT16_MIN};

	for (size_t i = 0; i < count; i++) {
		softmax.largest = nn_max(softmax.largest, scores[i * stride]);
	}
	for (size_t i = 0; i < count; i++) {
		softmax.total += nn_power(&softmax, scores[i * stride]);
	}
	return softmax;
}

static inline int32_t nn_probability(const struct nn_softmax *softmax, int32_t score)
{
	uint64_t power = nn_power(softmax, score);

	return (power * FULMINE_NN_CERTAIN + softmax->total / 2) / softmax->total;
}

/* The total's natural logarithm in counts. Each squaring gives one more bit of the binary one. */
static inline int32_t nn_log_total(const struct nn_softmax *softmax)
{
	uint64_t mantissa = softmax->total;
	uint32_t logarithm = 0;

	for (; mantissa >> 31 != 0; mantissa >>= 1) {
		logarithm++;
	}
	for (int i = 0; i < 16; i++) {
		mantissa = mantissa * mantissa >> 30;
		logarithm = 2 * logarithm + (mantissa >> 31);
		mantissa >>= mantissa >> 31;
	}
	return ((logarithm << 8) + softmax->exponent_rate / 2) / softmax->exponent_rate;
}

#endif /* FULMINE_NN_SOFTMAX_H */
