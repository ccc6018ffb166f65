/* SPDX-License-Identifier: Apache-2.0 */

/* A linear support vector machine on log energies. Values are in Q16. */

#ifndef FULMINE_EEG_SVM_H_
#define FULMINE_EEG_SVM_H_

#include "dwt.h"

/*
 * A model's "LSVM" section, in little-endian. All fields but `channels` have 16 fractional bits.
 *
 * Feature [k][band] is log2 of that band's power in component k and all weaker ones, in square
 * microvolts per channel, and at least -5. So the first row is the whole signal's, which compares
 * between montages. The estimate of the background starts at `background`, and falls four times as
 * fast as it rises. The score is lowered by however much that estimate has risen.
 */
struct eeg_svm {
	uint32_t channels;  /* that it was trained on, or 0 if it suits any number */
	int32_t smoothing;  /* a new window's share of the score */
	int32_t drift;      /* by how much a window can raise the estimate of the background */
	int32_t background; /* the background's score in training */
	int32_t bias;
	int32_t weights[FULMINE_EEG_COMPONENTS][EEG_BANDS];
};

/*
 * A model's "GARD" section: a second SVM, on the first row of features. The lower of the two
 * results counts, and the estimate of the background then never falls below its start.
 */
struct eeg_guard {
	int32_t bias;
	int32_t weights[EEG_BANDS];
};

/* The model's first detector that suits the channels. Its `svm` is NULL if there is none. */
struct fulmine_eeg_detector eeg_svm_find(const struct fulmine_model *model, uint32_t channels);

int32_t eeg_log2(uint64_t value);

/*
 * A window's distance from the boundary, positive for a seizure.
 *
 * log2_unit turns an energy into square microvolts per channel.
 */
int32_t eeg_svm_margin(const struct fulmine_eeg_detector *detector,
		       const uint64_t energies[][EEG_BANDS], int32_t log2_unit);

/* The margin, smoothed over time and relative to the recording's background. */
int32_t eeg_svm_score(struct fulmine_eeg_detector *detector, int32_t margin);

/* Takes the place of a score for an unusable window. */
void eeg_svm_skip(struct fulmine_eeg_detector *detector);

#endif /* FULMINE_EEG_SVM_H_ */
