/* SPDX-License-Identifier: Apache-2.0 */

#include "spectrum.h"

#include "../fixed.h"

#define PAIRS (SPECTRUM_POINTS / 2)
/* Two squares of this many bits fit a word. */
#define ROOT_BITS 15

void audio_cosines(int32_t *cosines, int count, struct audio_complex turn)
{
	const int64_t half = 1 << 30;
	/* Just below 1, so that rounding never carries a value beyond it. */
	struct audio_complex at = {INT32_MAX - SPECTRUM_POINTS, 0};

	for (int i = 0; i < count / 2; i++) {
		const int64_t re = (int64_t)at.re * turn.re - (int64_t)at.im * turn.im;
		const int64_t im = (int64_t)at.re * turn.im + (int64_t)at.im * turn.re;

		cosines[i] = at.re;
		cosines[i + count / 2] = -at.re;
		at = (struct audio_complex){(int32_t)((re + half) >> 31),
					    (int32_t)((im + half) >> 31)};
	}
}

void audio_spectrum_init(struct audio_spectrum_tables *tables)
{
	audio_cosines(tables->cosines, SPECTRUM_POINTS,
		      (struct audio_complex){2147321946, 26352928});
	tables->reversed[0] = 0;
	for (int n = 1; n < PAIRS; n++) {
		tables->reversed[n] = (uint8_t)(tables->reversed[n / 2] / 2 + n % 2 * (PAIRS / 2));
	}
}

/* exp(-2 pi i index / SPECTRUM_POINTS), for an index under PAIRS. */
INLINE struct audio_complex twiddle(const struct audio_spectrum_tables *tables, int index)
{
	return (struct audio_complex){tables->cosines[index],
				      tables->cosines[index + SPECTRUM_POINTS / 4]};
}

/* Each product is rounded down. Subtracting them all lets those errors cancel. */
INLINE struct audio_complex rotated(struct audio_complex value, struct audio_complex by)
{
	const int32_t re = 2 * value.re, im = 2 * value.im;

	return (struct audio_complex){mul_high(re, by.re) - mul_high(im, by.im),
				      mul_high(re, by.im) - mul_high(im, -by.re)};
}

INLINE void butterfly(struct audio_complex *a, struct audio_complex *b, struct audio_complex turned)
{
	const struct audio_complex first = *a;

	*a = (struct audio_complex){first.re + turned.re, first.im + turned.im};
	*b = (struct audio_complex){first.re - turned.re, first.im - turned.im};
}

void audio_transform(const struct audio_spectrum_tables *tables, struct audio_complex pairs[PAIRS])
{
	for (int half = 1, stride = PAIRS; half < PAIRS; half *= 2, stride /= 2) {
		for (int at = 0; at < PAIRS; at += 2 * half) {
			butterfly(&pairs[at], &pairs[at + half], pairs[at + half]);
		}
		for (int k = 1; k < half; k++) {
			const struct audio_complex by = twiddle(tables, k * stride);

			for (int at = k; at < PAIRS; at += 2 * half) {
				butterfly(&pairs[at], &pairs[at + half],
					  rotated(pairs[at + half], by));
			}
		}
	}
}

/* Two of Newton's steps, from a guess that is within 7%. */
INLINE uint32_t length_of(int32_t re, int32_t im)
{
	const int shift = fulmine_max(bit_length(fulmine_abs(re) | fulmine_abs(im)) - ROOT_BITS, 0);
	const int32_t a = magnitude(re) >> shift, b = magnitude(im) >> shift;
	const uint32_t square = (uint32_t)(a * a + b * b);
	uint32_t root = (uint32_t)(fulmine_max(a, b) + 3 * fulmine_min(a, b) / 8);

	for (int i = 0; i < 2 && root != 0; i++) {
		root = (root + square / root + 1) / 2;
	}
	return root << shift;
}

/* The transform of the pairs holds those of the even and of the odd values. */
uint32_t audio_magnitude(const struct audio_spectrum_tables *tables,
			 const struct audio_complex pairs[PAIRS], int bin)
{
	const struct audio_complex a = pairs[bin], b = pairs[PAIRS - bin];
	const struct audio_complex even = {(a.re + b.re) / 2, (a.im - b.im) / 2};
	const struct audio_complex odd = {(a.im + b.im) / 2, (b.re - a.re) / 2};
	const struct audio_complex turned = rotated(odd, twiddle(tables, bin));

	return length_of(even.re + turned.re, even.im + turned.im);
}
