/* SPDX-License-Identifier: Apache-2.0 */

#include "pca.h"

#include <string.h>

#include "../fixed.h"

/* Each window is scaled to peak at 2^11, so that 256 products fit a word. */
#define PEAK_BITS  11
#define BASIS_BITS 14
/* Components keep this many bits below the scaled samples' last. */
#define GUARD_BITS 1
/* Blocks of 4 x 4 sums, and 2 frames of all components, are what 31 registers hold. */
#define BLOCK  4
#define FRAMES 2

void eeg_pca_init(struct eeg_pca *pca, const struct eeg_quality *quality, bool without_wild)
{
	const int channels = quality->count;
	int32_t peaks = 0;

	pca->left_out = 0;
	for (int i = 0; i < channels; i++) {
		pca->out.means[i] = (int16_t)quality->channels[i].mean;
		if (without_wild && quality->channels[i].wild) {
			pca->left_out |= 1U << i;
		} else {
			peaks |= quality->channels[i].peak;
		}
	}
	pca->exponent = bit_length((uint32_t)peaks) - PEAK_BITS;
	pca->out.exponent = (int16_t)(pca->exponent - GUARD_BITS);
	pca->channels = channels;
	pca->count = channels < FULMINE_EEG_COMPONENTS ? channels : FULMINE_EEG_COMPONENTS;

	/* The kernels work on whole blocks and on all components, so the surplus must be zero. */
	memset(pca->weights, 0, sizeof(pca->weights));
	for (int channel = channels; channel % BLOCK != 0; channel++) {
		memset(pca->centred[channel], 0, sizeof(pca->centred[channel]));
	}
}

static void centre(struct eeg_pca *pca, int channel)
{
	/* Going up first makes one right shift serve for exponents of either sign. */
	const int32_t lift = 1 << (PEAK_BITS + 1);
	const int shift = PEAK_BITS + 1 + pca->exponent;
	const int32_t bias = (1 << (shift - 1)) - pca->out.means[channel] * lift;
	const int stride = pca->channels;
	const int16_t *sample = &pca->samples[channel];

	UNROLLED
	for (int t = 0; t < FULMINE_EEG_WINDOW; t++) {
		pca->centred[channel][t] = (int16_t)((sample[t * stride] * lift + bias) >> shift);
	}
}

/* A block on the diagonal needs only its upper triangle. */
INLINE void sum_block(struct eeg_pca *pca, int row, int column, bool diagonal)
{
	int32_t sums[BLOCK][BLOCK] = {0};

	for (int t = 0; t < FULMINE_EEG_WINDOW; t += 2) {
		fulmine_i16x2 left[BLOCK], right[BLOCK];

		UNROLLED
		for (int i = 0; i < BLOCK; i++) {
			left[i] = fulmine_load_h(&pca->centred[row + i][t]);
			right[i] = fulmine_load_h(&pca->centred[column + i][t]);
		}
		UNROLLED
		for (int i = 0; i < BLOCK; i++) {
			UNROLLED
			for (int j = diagonal ? i : 0; j < BLOCK; j++) {
				sums[i][j] = fulmine_sdotsp_h(left[i], right[j], sums[i][j]);
			}
		}
	}
	UNROLLED
	for (int i = 0; i < BLOCK; i++) {
		UNROLLED
		for (int j = 0; j < BLOCK; j++) {
			pca->covariance[row + i][column + j] = sums[i][j];
		}
	}
}

/* Blocks are dealt out in turn, the cheaper diagonal ones last. */
static void sum_covariance(struct eeg_pca *pca, int hart, int harts)
{
	int turn = 0;

	for (int row = 0; row < pca->channels; row += BLOCK) {
		for (int column = row + BLOCK; column < pca->channels; column += BLOCK) {
			if (turn++ % harts == hart) {
				sum_block(pca, row, column, false);
			}
		}
	}
	for (int row = 0; row < pca->channels; row += BLOCK) {
		if (turn++ % harts == hart) {
			sum_block(pca, row, row, true);
		}
	}
}

static void find_vector(struct eeg_pca *pca, int rank)
{
	int16_t *vector = &pca->out.basis[rank * pca->channels];

	eeg_eigen_vector(&pca->eigen, rank, vector, pca->channels);
	for (int channel = 0; channel < pca->channels; channel++) {
		pca->weights[channel / 2][rank][channel % 2] = vector[channel];
	}
}

static void project(struct eeg_pca *pca, int t)
{
	int32_t sums[FRAMES][FULMINE_EEG_COMPONENTS] = {0};

	for (int pair = 0; pair < (pca->channels + 1) / 2; pair++) {
		fulmine_i16x2 frames[FRAMES];

		UNROLLED
		for (int i = 0; i < FRAMES; i++) {
			frames[i] = fulmine_pack(pca->centred[2 * pair + 1][t + i],
						 pca->centred[2 * pair][t + i]);
		}
		UNROLLED
		for (int k = 0; k < FULMINE_EEG_COMPONENTS; k++) {
			const fulmine_i16x2 weights = fulmine_load_h(pca->weights[pair][k]);

			UNROLLED
			for (int i = 0; i < FRAMES; i++) {
				sums[i][k] = fulmine_sdotsp_h(weights, frames[i], sums[i][k]);
			}
		}
	}
	UNROLLED
	for (int k = 0; k < FULMINE_EEG_COMPONENTS; k++) {
		UNROLLED
		for (int i = 0; i < FRAMES; i++) {
			pca->out.series[k][t + i] =
				(int16_t)fulmine_addrn(sums[i][k], 0, BASIS_BITS - GUARD_BITS);
		}
	}
}

void eeg_pca_task(void *argument, unsigned int own_hart, unsigned int all_harts)
{
	struct eeg_pca *pca = argument;
	const int hart = (int)own_hart, harts = (int)all_harts;

	for (int channel = hart; channel < pca->channels; channel += harts) {
		if (pca->left_out & (1U << channel)) {
			memset(pca->centred[channel], 0, sizeof(pca->centred[channel]));
		} else {
			centre(pca, channel);
		}
	}
	fulmine_cluster_barrier();
	sum_covariance(pca, hart, harts);
	fulmine_cluster_barrier();
	if (hart == 0) {
		eeg_eigen_solve(&pca->eigen, pca->covariance, pca->channels);
	}
	fulmine_cluster_barrier();
	for (int rank = hart; rank < pca->count; rank += harts) {
		find_vector(pca, rank);
	}
	fulmine_cluster_barrier();
	for (int t = hart * FRAMES; t < FULMINE_EEG_WINDOW; t += harts * FRAMES) {
		project(pca, t);
	}
}
