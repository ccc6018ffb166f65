/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Givens reduction to tridiagonal form, then QR steps with Wilkinson's shift. The shift is
 * explicit: the implicit form carries it in a bulge that underflows in fixed point.
 */

#include "eigen.h"

#include "../fixed.h"

#define ONE (1 << 30)
/* The trace bounds every element, and twice the trace every intermediate value. */
#define TRACE_BITS 29
/* An element this small, a ten-millionth of the trace, is rounding noise. */
#define NEGLIGIBLE 32

/* A value times a Q30 factor. The 2 offsets the product's truncation. */
INLINE int32_t scale(int32_t value, int32_t factor)
{
	return mul_high(value, factor) * 4 + 2;
}

INLINE void rotate(int32_t *x, int32_t *y, struct eeg_rotation by)
{
	const int32_t a = *x, b = *y;

	*x = (mul_high(a, by.c) + mul_high(b, by.s) + 1) * 4;
	*y = (mul_high(b, by.c) - mul_high(a, by.s)) * 4;
}

/* 1 / sqrt(t) for t in [1/4, 2), both in Q30, by Newton's method. */
static uint32_t reciprocal_root(uint32_t t)
{
	/* In Q7, at the middle of each eighth. */
	static const uint8_t guesses[16] = {255, 255, 229, 194, 171, 154, 142, 132,
					    124, 117, 112, 107, 102, 99,  95,  92};
	uint32_t y = (uint32_t)guesses[t >> 27] << 23;

	UNROLLED
	for (int i = 0; i < 4; i++) {
		const uint32_t t_y_y = mul_high_unsigned(mul_high_unsigned(y, y) << 1, t); /* Q27 */

		y = mul_high_unsigned(y, ((3u << 27) - t_y_y) << 3) << 1;
	}
	return y;
}

/* The rotation that turns (x, y) into (length, 0). */
static struct eeg_rotation rotation_for(int32_t x, int32_t y, int32_t *length)
{
	const uint32_t bits = (uint32_t)(magnitude(x) | magnitude(y));

	if (bits == 0) {
		*length = 0;
		return (struct eeg_rotation){ONE, 0};
	}

	const int32_t gain = 1 << (__builtin_clz(bits) - 2);
	const int32_t a = x * gain, b = y * gain;
	const int64_t root = reciprocal_root((uint32_t)(((int64_t)a * a + (int64_t)b * b) >> 30));
	const struct eeg_rotation rotation = {(int32_t)((a * root) >> 30),
					      (int32_t)((b * root) >> 30)};

	*length = scale(x, rotation.c) + scale(y, rotation.s);
	return rotation;
}

static void note(struct eeg_eigen *eigen, int plane, struct eeg_rotation rotation)
{
	eigen->planes[eigen->count] = (uint8_t)plane;
	eigen->rotations[eigen->count++] = rotation;
}

static void normalise(int32_t a[][EEG_STRIDE], int n)
{
	uint64_t trace = 0;

	for (int i = 0; i < n; i++) {
		trace += (uint32_t)a[i][i];
	}

	const int excess = bit_length(trace) - TRACE_BITS;
	const int32_t gain = excess < 0 ? 1 << -excess : 1;
	const int shift = excess > 0 ? excess : 0;

	for (int i = 0; i < n; i++) {
		for (int j = i; j < n; j++) {
			a[i][j] = (a[i][j] * gain) >> shift;
		}
	}
}

static void tridiagonalise(struct eeg_eigen *eigen, int32_t a[][EEG_STRIDE], int n)
{
	for (int row = 0; row < n - 2; row++) {
		for (int i = n - 2; i > row; i--) {
			if (a[row][i + 1] == 0) {
				continue;
			}

			const struct eeg_rotation by =
				rotation_for(a[row][i], a[row][i + 1], &a[row][i]);
			int32_t below = a[i][i + 1]; /* its twin in the lower triangle */

			for (int j = row + 1; j < i; j++) {
				rotate(&a[j][i], &a[j][i + 1], by);
			}
			rotate(&a[i][i], &a[i][i + 1], by);
			rotate(&below, &a[i + 1][i + 1], by);
			rotate(&a[i][i], &below, by);
			for (int j = i + 1; j < n; j++) {
				rotate(&a[i][j], &a[i + 1][j], by);
			}
			note(eigen, i, by);
		}
	}
}

/* The eigenvalue of [a e; e b] that is nearer to b. */
static int32_t wilkinson_shift(int32_t a, int32_t e, int32_t b)
{
	const int32_t half_gap = (a - b) / 2;
	int32_t radius;

	rotation_for(half_gap, e, &radius);
	return b + half_gap - (half_gap < 0 ? -radius : radius);
}

/* Factors the shifted block from first to last as QR, and replaces it with RQ, in one pass. */
static void qr_step(struct eeg_eigen *eigen, int32_t *diagonal, int32_t *off, int first, int last)
{
	const int32_t shift = wilkinson_shift(diagonal[last - 1], off[last - 1], diagonal[last]);
	struct eeg_rotation before = {ONE, 0};
	int32_t pivot = diagonal[first] - shift;

	for (int i = first; i < last; i++) {
		int32_t length;
		int32_t beside = scale(off[i], before.c);
		const struct eeg_rotation by = rotation_for(pivot, off[i], &length);

		if (i > first) {
			off[i - 1] = scale(length, before.s);
		}
		pivot = diagonal[i + 1] - shift;
		rotate(&beside, &pivot, by);
		diagonal[i] = scale(scale(length, before.c), by.c) + scale(beside, by.s) + shift;
		note(eigen, i, by);
		before = by;
	}
	off[last - 1] = scale(pivot, before.s);
	diagonal[last] = scale(pivot, before.c) + shift;
}

/* If the notes run out, the axes stay orthonormal and only capture a little less. */
static void diagonalise(struct eeg_eigen *eigen, int32_t *diagonal, int32_t *off, int n)
{
	int last = n - 1;

	while (last > 0 && eigen->count + last <= EEG_MAX_ROTATIONS) {
		int first = last;

		while (first > 0 && magnitude(off[first - 1]) > NEGLIGIBLE) {
			first--;
		}
		if (first == last) {
			last--;
		} else {
			qr_step(eigen, diagonal, off, first, last);
		}
	}
}

static void sort_axes(uint8_t *axes, const int32_t *values, int n)
{
	for (int axis = 0; axis < n; axis++) {
		int place = axis;

		for (; place > 0 && values[axes[place - 1]] < values[axis]; place--) {
			axes[place] = axes[place - 1];
		}
		axes[place] = (uint8_t)axis;
	}
}

void eeg_eigen_solve(struct eeg_eigen *eigen, int32_t matrix[][EEG_STRIDE], int n)
{
	int32_t diagonal[FULMINE_EEG_MAX_CHANNELS], off[FULMINE_EEG_MAX_CHANNELS];

	eigen->count = 0;
	normalise(matrix, n);
	tridiagonalise(eigen, matrix, n);
	for (int i = 0; i < n; i++) {
		diagonal[i] = matrix[i][i];
		off[i] = i + 1 < n ? matrix[i][i + 1] : 0;
	}
	diagonalise(eigen, diagonal, off, n);
	sort_axes(eigen->axes, diagonal, n);
}

void eeg_eigen_vector(const struct eeg_eigen *eigen, int rank, int16_t *vector, int n)
{
	int32_t axis[FULMINE_EEG_MAX_CHANNELS] = {0};

	axis[eigen->axes[rank]] = ONE;
	for (int k = eigen->count - 1; k >= 0; k--) {
		int32_t *pair = &axis[eigen->planes[k]];

		/* Swapping the pair undoes the rotation. */
		rotate(&pair[1], &pair[0], eigen->rotations[k]);
	}
	for (int i = 0; i < n; i++) {
		vector[i] = (int16_t)shift_rounded(axis[i], 16);
	}
}
