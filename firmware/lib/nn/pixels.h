/* SPDX-License-Identifier: Apache-2.0 */
/* Copying pixels in L1, and the zeros around them. */
#ifndef FULMINE_NN_PIXELS_H
#define FULMINE_NN_PIXELS_H

#include "bricks.h"

/* The pixels n of `count` for which start + n * step lies in 0 to size - 1. */
static inline struct nn_range nn_inside(int32_t start, int32_t step, int32_t size, int32_t count)
{
	int32_t first = nn_max(-start, 0);
	int32_t end = nn_max(size - start, 0);

	if (step > 1) {
		first = nn_parts(first, step);
		end = nn_parts(end, step);
	}
	first = nn_min(first, count);
	end = nn_min(end, count);
	return (struct nn_range){first, nn_max(end - first, 0)};
}

/* Most runs are a pixel or two long, so the compiler may not turn the loop into a call. */
static inline int16_t *nn_zeros(int16_t *to, const int16_t *end)
{
	for (volatile int16_t *at = to; at < end; at++) {
		*at = 0;
	}
	return (int16_t *)end;
}

static inline int16_t *nn_pick(int16_t *to, const int16_t *from, int32_t stride, int32_t count)
{
	const int16_t *end = to + count;

	for (const int16_t *fours = end - count % 4u; to < fours; to += 4, from += 4 * stride) {
		int16_t a = from[0], b = from[stride], c = from[2 * stride], d = from[3 * stride];

		to[0] = a;
		to[1] = b;
		to[2] = c;
		to[3] = d;
	}
	for (; to < end; from += stride) {
		*to++ = *from;
	}
	return to;
}

#endif /* FULMINE_NN_PIXELS_H */
