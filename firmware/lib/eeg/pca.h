/* SPDX-License-Identifier: Apache-2.0 */

/* The principal components of one window. */

#ifndef FULMINE_EEG_PCA_H_
#define FULMINE_EEG_PCA_H_

#include "eigen.h"
#include "quality.h"

/* Channel c at time t is about means[c] + 2^(exponent - 14) * sum of basis[k][c] * series[k][t]. */
struct eeg_components {
	int16_t exponent;
	int16_t means[FULMINE_EEG_MAX_CHANNELS];
	int16_t basis[FULMINE_EEG_COMPONENTS * FULMINE_EEG_MAX_CHANNELS]; /* rows are packed */
	int16_t series[FULMINE_EEG_COMPONENTS][FULMINE_EEG_WINDOW];       /* within +-20,000 */
};

struct eeg_pca {
	int channels;
	int count; /* of components */
	struct eeg_components out;
	int exponent;      /* one step of the scaled samples is 2^this ADC codes */
	uint32_t left_out; /* a bit for each channel that counts as zero */
	int32_t covariance[EEG_STRIDE][EEG_STRIDE];
	/* The basis, by pairs of channels. */
	int16_t weights[EEG_STRIDE / 2][FULMINE_EEG_COMPONENTS][2];
	int16_t centred[EEG_STRIDE][FULMINE_EEG_WINDOW];
	union {
		int16_t samples[FULMINE_EEG_WINDOW * FULMINE_EEG_MAX_CHANNELS]; /* frame by frame */
		struct eeg_eigen eigen;
	};
};

/* `quality` describes `samples`. */
void eeg_pca_init(struct eeg_pca *pca, const struct eeg_quality *quality, bool without_wild);

/* A cluster task that turns `samples` into `out`. */
void eeg_pca_task(void *pca, unsigned int hart, unsigned int harts);

#endif /* FULMINE_EEG_PCA_H_ */
