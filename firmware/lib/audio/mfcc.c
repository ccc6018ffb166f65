/* SPDX-License-Identifier: Apache-2.0 */

#include <fulmine/mfcc.h>

#include <errno.h>
#include <string.h>

#include <fulmine/l1.h>
#include <fulmine/port/cluster.h>
#include <fulmine/region.h>

#include "../fixed.h"
#include "spectrum.h"

#define FRAME    480
#define HOP      320
#define BANDS    40
#define LOW_HZ   20
#define HIGH_HZ  4000
#define KNEE_HZ  700 /* mels grow with the logarithm of this plus the frequency */
#define BINS     (HIGH_HZ * SPECTRUM_POINTS / FULMINE_MFCC_SAMPLES)
#define FEATURES (FULMINE_MFCC_FRAMES * FULMINE_MFCC_COEFFICIENTS)
/* One part in this many is added to each band, so that silence has a logarithm. */
#define FLOOR 1000000

/* The window adds up to 240, so samples of this many bits leave the transform under 2^30. */
#define SAMPLE_BITS 22
#define SHARE_BITS  16
/* ln(2) * sqrt(2 / BANDS), for sums of logarithms to base 2 with 15 fractional bits. */
#define DCT_GAIN (0.154992421F / 32768)

/* What lies in L1. */
struct mfcc_work {
	int16_t samples[FULMINE_MFCC_SAMPLES];
	int16_t features[FEATURES];
	struct audio_complex pairs[FULMINE_CLUSTER_HARTS][SPECTRUM_POINTS / 2];
	/* Band n is at n + 1, and the ends take what lies outside all bands. */
	uint64_t bands[FULMINE_CLUSTER_HARTS][BANDS + 2];
	struct audio_spectrum_tables tables;
	int32_t cosines[FRAME];
	/* Where each bin lies among the bands' centres, with SHARE_BITS fractional bits. */
	uint32_t places[BINS];
	int32_t highest[FULMINE_CLUSTER_HARTS], lowest[FULMINE_CLUSTER_HARTS];
	float gain;
};

/* How the samples enter the transform. */
struct level {
	int32_t lift;
	uint64_t unit; /* a band's sum that stands for 1 */
};

static int32_t mel_of(uint32_t bin_times_rate)
{
	return log2_q16(KNEE_HZ * SPECTRUM_POINTS + bin_times_rate, 16);
}

static void place_bins(uint32_t places[BINS], unsigned int hart, unsigned int harts)
{
	const int32_t low = mel_of(LOW_HZ * SPECTRUM_POINTS);
	const int32_t range = mel_of(HIGH_HZ * SPECTRUM_POINTS) - low;
	const uint64_t scale = ((uint64_t)(BANDS + 1) << (SHARE_BITS + 16)) / (uint32_t)range;

	for (uint32_t bin = 1 + hart; bin < BINS; bin += harts) {
		places[bin] = (uint32_t)((mel_of(bin * FULMINE_MFCC_SAMPLES) - low) * scale >> 16);
	}
}

static void prepare(struct mfcc_work *work, unsigned int hart, unsigned int harts)
{
	int32_t highest = 1, lowest = 0;

	for (unsigned int t = hart; t < FULMINE_MFCC_SAMPLES; t += harts) {
		highest = fulmine_max(work->samples[t], highest);
		lowest = fulmine_min(work->samples[t], lowest);
	}
	work->highest[hart] = highest;
	work->lowest[hart] = lowest;
	place_bins(work->places, hart, harts);
	if (hart == 0) {
		audio_spectrum_init(&work->tables);
	}
	if (hart == harts - 1) {
		audio_cosines(work->cosines, FRAME, (struct audio_complex){2147299668, 28109692});
	}
}

static struct level level_of(const struct mfcc_work *work, unsigned int harts)
{
	int32_t highest = 1, lowest = 0;

	for (unsigned int hart = 0; hart < harts; hart++) {
		highest = fulmine_max(work->highest[hart], highest);
		lowest = fulmine_min(work->lowest[hart], lowest);
	}

	const int shift = SAMPLE_BITS - bit_length((uint32_t)fulmine_max(highest, -lowest));

	return (struct level){1 << shift, (uint64_t)highest << (shift + SHARE_BITS)};
}

/* By Hann's window, which is half of one minus the cosine. */
INLINE int32_t windowed(const struct mfcc_work *work, int32_t lifted, int t)
{
	return (lifted - mul_high(2 * lifted, work->cosines[t])) >> 1;
}

static void sum_bands(struct mfcc_work *work, unsigned int hart, const int16_t *frame, int32_t lift)
{
	struct audio_complex *pairs = work->pairs[hart];
	uint64_t *bands = work->bands[hart];

	for (int t = 0; t < FRAME; t += 2) {
		pairs[work->tables.reversed[t / 2]] =
			(struct audio_complex){windowed(work, frame[t] * lift, t),
					       windowed(work, frame[t + 1] * lift, t + 1)};
	}
	for (int n = FRAME / 2; n < SPECTRUM_POINTS / 2; n++) {
		pairs[work->tables.reversed[n]] = (struct audio_complex){0};
	}
	audio_transform(&work->tables, pairs);

	memset(bands, 0, sizeof(work->bands[0]));
	for (int bin = 1; bin < BINS; bin++) {
		const uint64_t value = audio_magnitude(&work->tables, pairs, bin);
		const uint32_t below = work->places[bin] >> SHARE_BITS;
		const uint32_t share = work->places[bin] - (below << SHARE_BITS);

		bands[below] += value * ((1U << SHARE_BITS) - share);
		bands[below + 1] += value * share;
	}
}

/* Whatever the step of a damaged model makes of the value. */
static int16_t to_count(float value)
{
	if (value > -INT16_MAX && value < INT16_MAX) {
		return (int16_t)shift_rounded((int32_t)(value * 256), 8);
	}
	return value > 0 ? INT16_MAX : -INT16_MAX;
}

/* A cosine transform of type II. Its period of 4 * BANDS divides FRAME, so one table serves. */
static void write_cepstrum(const struct mfcc_work *work, const int32_t logs[BANDS], int16_t *counts)
{
	for (int k = 0; k < FULMINE_MFCC_COEFFICIENTS; k++) {
		const int first = k * (FRAME / (4 * BANDS));
		int32_t sum = 0;

		for (int band = 0, at = first; band < BANDS; band++) {
			sum += mul_high(logs[band], work->cosines[at]);
			at += 2 * first;
			at -= at >= FRAME ? FRAME : 0;
		}
		counts[k] = to_count((float)sum * work->gain);
	}
}

static void mfcc_task(void *argument, unsigned int hart, unsigned int harts)
{
	struct mfcc_work *work = argument;

	prepare(work, hart, harts);
	fulmine_cluster_barrier();

	const struct level level = level_of(work, harts);
	const uint64_t least = level.unit / FLOOR;
	const int32_t log2_unit = log2_q16(level.unit, 12);

	for (unsigned int frame = hart; frame < FULMINE_MFCC_FRAMES; frame += harts) {
		int32_t logs[BANDS];

		sum_bands(work, hart, &work->samples[frame * HOP], level.lift);
		for (int band = 0; band < BANDS; band++) {
			logs[band] = log2_q16(work->bands[hart][band + 1] + least, 12) - log2_unit;
		}
		write_cepstrum(work, logs, &work->features[frame * FULMINE_MFCC_COEFFICIENTS]);
	}
}

struct mfcc_run {
	struct mfcc_work *work;
	unsigned int harts;
};

static void run(void *argument)
{
	const struct mfcc_run *own = argument;

	fulmine_cluster_run(mfcc_task, own->work, own->harts);
}

int fulmine_mfcc(const int16_t ring[FULMINE_MFCC_SAMPLES], uint32_t oldest, float step,
		 int16_t features[FEATURES], unsigned int harts)
{
	if (oldest >= FULMINE_MFCC_SAMPLES || harts < 1 || harts > FULMINE_CLUSTER_HARTS) {
		return -EINVAL;
	}

	struct mfcc_work *work = fulmine_l1_alloc(sizeof(*work));
	const size_t older = FULMINE_MFCC_SAMPLES - oldest;

	if (work == NULL) {
		return -ENOMEM;
	}
	fulmine_region_begin("mfcc");
	work->gain = DCT_GAIN / step;
	if (oldest > 0) {
		fulmine_copy_in(&work->samples[older], ring, oldest * sizeof(*ring));
	}
	fulmine_copy_wait(fulmine_copy_in(work->samples, &ring[oldest], older * sizeof(*ring)));
	fulmine_l1_call(run, &(struct mfcc_run){work, harts}, FULMINE_CLUSTER_STACK);
	fulmine_copy_wait(fulmine_copy_out(features, work->features, sizeof(work->features)));
	fulmine_region_end();
	fulmine_l1_free(work);
	return 0;
}
