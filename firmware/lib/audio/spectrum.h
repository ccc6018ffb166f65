/* SPDX-License-Identifier: Apache-2.0 */

/* The magnitudes of a real signal's Fourier transform, in integers. */

#ifndef FULMINE_AUDIO_SPECTRUM_H_
#define FULMINE_AUDIO_SPECTRUM_H_

#include <stdint.h>

#define SPECTRUM_POINTS 512

struct audio_complex {
	int32_t re, im;
};

/* What a transform of SPECTRUM_POINTS real values reads. */
struct audio_spectrum_tables {
	int32_t cosines[SPECTRUM_POINTS];
	uint8_t reversed[SPECTRUM_POINTS / 2];
};

/* One period in Q31, in `count` steps. `turn` is the cosine and sine of one step, also in Q31. */
void audio_cosines(int32_t *cosines, int count, struct audio_complex turn);

void audio_spectrum_init(struct audio_spectrum_tables *tables);

/*
 * The first step of a transform, in place. `pairs[tables->reversed[n]]` holds the values 2n and
 * 2n + 1, and the magnitudes of all values must add up to less than 2^30.
 */
void audio_transform(const struct audio_spectrum_tables *tables,
		     struct audio_complex pairs[SPECTRUM_POINTS / 2]);

/* The second step, for a bin from 1 to SPECTRUM_POINTS / 2 - 1. */
uint32_t audio_magnitude(const struct audio_spectrum_tables *tables,
			 const struct audio_complex pairs[SPECTRUM_POINTS / 2], int bin);

#endif /* FULMINE_AUDIO_SPECTRUM_H_ */
