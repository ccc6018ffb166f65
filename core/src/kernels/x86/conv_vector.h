/* SPDX-License-Identifier: Apache-2.0 */
/*
 * The convolution on vectors of any width.
 *
 * PMADDWD multiplies neighbouring pairs of pixels by pairs of weights, and adds each pair into
 * 32 bits. Loads at columns 0, 2 and 4 of a line serve even outputs with the weights
 * (w0 w1)(w2 w3)(w4 0), and odd outputs with (0 w0)(w1 w2)(w3 w4), so no pixel is shuffled.
 *
 * A sum can need 38 bits. If the weights are large enough for it to pass 32, they are split into
 * high and low bytes, and the two partial sums are joined after scaling.
 */
#include "../conv_path.h"
#include "vector.h"

#include <stdlib.h>

#define PIXELS    (VECTOR_BYTES / 2)
#define MAX_PAIRS ((FULMINE_CONV_MAX_SIZE + 1) / 2)

/* Lines made together share loads and hide each other's latency, as far as registers last. */
#define LINES (VECTOR_BITS == 512 ? 4 : 2)

/* PMADDWD is signed, so unsigned pixels are lowered by this, and the sum starts higher. */
#define UNSIGNED_OFFSET 0x8000
/* |sum| < 2^37, so from this QF on every sum rounds to zero. */
#define VANISHING_QF 38
/* A scaled sum of this size saturates whatever y is. */
#define SATURATING (1 << 17)

enum {
	EVEN,
	ODD
};

/* Weights in PMADDWD's order, and the value that their sum starts from. */
struct filter {
	uint32_t pairs[FULMINE_CONV_MAX_SIZE][MAX_PAIRS][2];
	int32_t start;
};

/* What is the same for every pixel of a lane. */
struct plan {
	struct filter low; /* the whole weights, unless they are split */
	struct filter high;
	unsigned qf;
	size_t x_stride;
	uint16_t y_constant;
};

/* The arguments that select a specialised loop. */
struct mode {
	unsigned size;
	bool split;
	bool is_unsigned;
};

enum part {
	WHOLE,
	LOW_BYTE,
	HIGH_BYTE
};

VECTOR_INLINE void arrange(struct filter *filter, const struct fulmine_conv_lane *lane,
			   struct mode mode, enum part part, int32_t start)
{
	for (unsigned i = 0; i < mode.size; i++) {
		uint32_t padded[FULMINE_CONV_MAX_SIZE + 2] = {0};

		for (unsigned j = 0; j < mode.size; j++) {
			const int whole = lane->weights[i][j];
			const int weight = part == WHOLE      ? whole
					   : part == LOW_BYTE ? whole & 0xff
							      : whole >> 8;

			padded[j + 1] = (uint16_t)weight;
			start += mode.is_unsigned ? weight * UNSIGNED_OFFSET : 0;
		}
		for (unsigned j = 0; j < mode.size; j += 2) {
			filter->pairs[i][j / 2][EVEN] = padded[j + 1] | padded[j + 2] << 16;
			filter->pairs[i][j / 2][ODD] = padded[j] | padded[j + 1] << 16;
		}
	}
	filter->start = start;
}

VECTOR_INLINE vector multiply_add(vector sums, vector pixels, uint32_t pair)
{
	const vector weights = V(set1_epi32)((int32_t)pair);

#if VECTOR_BITS == 512
	return _mm512_dpwssd_epi32(sums, pixels, weights);
#else
	sums = V(add_epi32)(sums, V(madd_epi16)(pixels, weights));
	/* Or GCC regroups the additions, and the products that wait for them spill to the stack. */
	__asm__("" : "+x"(sums));
	return sums;
#endif
}

VECTOR_INLINE void add_products(vector sums[2], vector pixels, const uint32_t pairs[2])
{
	sums[EVEN] = multiply_add(sums[EVEN], pixels, pairs[EVEN]);
	sums[ODD] = multiply_add(sums[ODD], pixels, pairs[ODD]);
}

VECTOR_INLINE vector toggle_offset(vector pixels, struct mode mode)
{
	return pixels ^ V(set1_epi16)((int16_t)(mode.is_unsigned ? UNSIGNED_OFFSET : 0));
}

VECTOR_INLINE vector clamp(vector value, int32_t low, int32_t high)
{
	return V(min_epi32)(V(max_epi32)(value, V(set1_epi32)(low)), V(set1_epi32)(high));
}

/* floor((256 * high + low) / 2^qf), or some number that saturates as that would. */
VECTOR_INLINE vector join_and_scale(vector high, vector low, unsigned qf)
{
	high = V(add_epi32)(high, V(srai_epi32)(low, 8));
	if (qf >= 8) {
		return V(sra_epi32)(high, _mm_cvtsi32_si128((int)qf - 8));
	}
	high = V(slli_epi32)(clamp(high, -SATURATING, SATURATING), 8);
	return V(sra_epi32)(high | (low & V(set1_epi32)(0xff)), _mm_cvtsi32_si128((int)qf));
}

/* The sums of products for one vector of outputs. */
struct sums {
	vector low[2], high[2];
};

/* For each of `lines` lines, from the windows that start at `x`. */
VECTOR_INLINE void sum_products(const struct plan *plan, struct mode mode, const uint8_t *x,
				unsigned lines, struct sums sums[])
{
#pragma GCC unroll 4
	for (unsigned n = 0; n < lines; n++) {
		sums[n].low[EVEN] = sums[n].low[ODD] = V(set1_epi32)(plan->low.start);
		sums[n].high[EVEN] = sums[n].high[ODD] =
			V(set1_epi32)(mode.split ? plan->high.start : 0);
	}
#pragma GCC unroll 3
	for (unsigned j = 0; j <= mode.size / 2; j++) {
#pragma GCC unroll 5
		for (unsigned i = 0; i < mode.size; i++) {
#pragma GCC unroll 4
			for (unsigned n = 0; n < lines; n++) {
				const vector pixels = load(x + (i + n) * plan->x_stride + 4 * j);

				add_products(sums[n].low, toggle_offset(pixels, mode),
					     plan->low.pairs[i][j]);
				if (mode.split) {
					add_products(sums[n].high, toggle_offset(pixels, mode),
						     plan->high.pairs[i][j]);
				}
			}
		}
	}
}

/* Scales the sums and adds the pixels `y`. */
VECTOR_INLINE vector finish(const struct plan *plan, struct mode mode, const struct sums *sums,
			    vector y)
{
	vector scaled[2];

#pragma GCC unroll 2
	for (unsigned k = EVEN; k <= ODD; k++) {
		scaled[k] = mode.split
				    ? join_and_scale(sums->high[k], sums->low[k], plan->qf)
				    : V(sra_epi32)(sums->low[k], _mm_cvtsi32_si128((int)plan->qf));
		/* The weights (1 0) and (0 1) pick the even and the odd pixels of y. */
		scaled[k] = multiply_add(scaled[k], toggle_offset(y, mode), 1u << 16 * k);
	}
	const vector first = V(unpacklo_epi32)(scaled[EVEN], scaled[ODD]);
	const vector second = V(unpackhi_epi32)(scaled[EVEN], scaled[ODD]);

	return toggle_offset(V(packs_epi32)(first, second), mode);
}

/* Makes `lines` whole lines, from the `first`. */
VECTOR_INLINE void run_lines(const struct fulmine_conv_pass *pass,
			     const struct fulmine_conv_lane *lane, const struct plan *plan,
			     struct mode mode, size_t first, unsigned lines)
{
	const uint8_t *x = (const uint8_t *)pass->x + first * plan->x_stride;
	const size_t last = 2 * (pass->width - PIXELS), y_stride = pass->y_stride;
	const uint8_t *y_in = lane->y_in ? lane->y_in + first * y_stride : NULL;
	uint8_t *y_out = lane->y_out + first * y_stride;
	vector ends[LINES];

	/* The last vector overlaps its neighbour. It reads first, as y_out may be y_in. */
#pragma GCC unroll 4
	for (unsigned n = 0; n < lines; n++) {
		ends[n] = y_in ? load(y_in + n * y_stride + last)
			       : V(set1_epi16)((int16_t)plan->y_constant);
	}
	for (size_t next = 0; next < 2 * pass->width; next += VECTOR_BYTES) {
		const size_t at = next < last ? next : last;
		struct sums sums[LINES];

		sum_products(plan, mode, x + at, lines, sums);
#pragma GCC unroll 4
		for (unsigned n = 0; n < lines; n++) {
			const vector y =
				y_in && at < last ? load(y_in + n * y_stride + at) : ends[n];

			store(y_out + n * y_stride + at, finish(plan, mode, &sums[n], y));
		}
	}
}

VECTOR_INLINE void run_in_mode(const struct fulmine_conv_pass *pass,
			       const struct fulmine_conv_lane *lane, struct mode mode)
{
	struct plan plan;

	plan.qf = pass->qf < VANISHING_QF ? pass->qf : VANISHING_QF;
	plan.x_stride = pass->x_stride;
	plan.y_constant = pass->y_constant;

	const int64_t half = (INT64_C(1) << plan.qf) / 2;

	if (mode.split) {
		arrange(&plan.low, lane, mode, LOW_BYTE, (int32_t)(half & 0xff));
		arrange(&plan.high, lane, mode, HIGH_BYTE, (int32_t)(half >> 8));
	} else {
		arrange(&plan.low, lane, mode, WHOLE, (int32_t)half);
	}

	size_t line = 0;

	for (; line + LINES <= pass->height; line += LINES) {
		run_lines(pass, lane, &plan, mode, line, LINES);
	}
	for (; line < pass->height; line++) {
		run_lines(pass, lane, &plan, mode, line, 1);
	}
}

/* Whether the rounded sum plus y could leave 32 bits, for the worst pixels. */
static bool needs_split(const struct fulmine_conv_pass *pass, const struct fulmine_conv_lane *lane)
{
	const uint64_t largest_pixel = pass->is_unsigned ? UINT16_MAX : -INT16_MIN;
	uint64_t gain = 1;

	for (unsigned i = 0; i < pass->size; i++) {
		for (unsigned j = 0; j < pass->size; j++) {
			gain += (unsigned)abs(lane->weights[i][j]);
		}
	}
	return gain * largest_pixel + (UINT64_C(1) << pass->qf) / 2 > INT32_MAX;
}

VECTOR_INLINE void run_with_sign(const struct fulmine_conv_pass *pass,
				 const struct fulmine_conv_lane *lane, bool is_unsigned)
{
	const bool split = needs_split(pass, lane);

	if (pass->size == 5 && split) {
		run_in_mode(pass, lane, (struct mode){5, true, is_unsigned});
	} else if (pass->size == 5) {
		run_in_mode(pass, lane, (struct mode){5, false, is_unsigned});
	} else if (split) {
		run_in_mode(pass, lane, (struct mode){3, true, is_unsigned});
	} else {
		run_in_mode(pass, lane, (struct mode){3, false, is_unsigned});
	}
}

VECTOR_CODE void run(const struct fulmine_conv_pass *pass, const struct fulmine_conv_lane *lane)
{
	if (pass->is_unsigned) {
		run_with_sign(pass, lane, true);
	} else {
		run_with_sign(pass, lane, false);
	}
}
