/* SPDX-License-Identifier: Apache-2.0 */

#include "svm.h"

#include "../fixed.h"

#define ONE 65536
/* Weaker bands, under 1/32 of a square microvolt, hold only rounding noise. */
#define LOG2_FLOOR (-5 * ONE)
#define LOG2_BITS  12
/* Falling four times as fast as it rises, the background settles on the lowest fifth. */
#define FALL_RATIO 4

/* A model's numbers are arbitrary, so results are limited to where sums of a few still fit. */
static int32_t limited(int64_t value)
{
	const int32_t limit = 1 << 29;

	return value > limit ? limit : value < -limit ? -limit : (int32_t)value;
}

static const struct eeg_svm *find_svm(const struct fulmine_model *model, uint32_t channels)
{
	if (model->kind != FULMINE_MODEL_EEG) {
		return NULL;
	}
	for (uint32_t index = 0;; index++) {
		size_t length;
		const struct eeg_svm *svm = fulmine_model_section(model, "LSVM", index, &length);

		if (svm == NULL ||
		    (length == sizeof(*svm) && (svm->channels == channels || svm->channels == 0))) {
			return svm;
		}
	}
}

struct fulmine_eeg_detector eeg_svm_find(const struct fulmine_model *model, uint32_t channels)
{
	size_t length;
	const struct eeg_svm *svm = find_svm(model, channels);
	const struct eeg_guard *guard = fulmine_model_section(model, "GARD", 0, &length);

	if (svm == NULL || (guard != NULL && length != sizeof(*guard))) {
		return (struct fulmine_eeg_detector){0};
	}
	return (struct fulmine_eeg_detector){
		.svm = svm, .guard = guard, .background = svm->background};
}

int32_t eeg_log2(uint64_t value)
{
	return log2_q16(value, LOG2_BITS);
}

static int32_t feature(uint64_t energy, int32_t log2_unit)
{
	return energy > 0 ? fulmine_max(eeg_log2(energy) + log2_unit, LOG2_FLOOR) : LOG2_FLOOR;
}

int32_t eeg_svm_margin(const struct fulmine_eeg_detector *detector,
		       const uint64_t energies[][EEG_BANDS], int32_t log2_unit)
{
	const struct eeg_svm *svm = detector->svm;
	const struct eeg_guard *guard = detector->guard;
	int64_t sum = svm->bias, guarded = guard != NULL ? guard->bias : INT32_MAX;

	for (int band = 0; band < EEG_BANDS; band++) {
		uint64_t energy = 0;

		for (int k = FULMINE_EEG_COMPONENTS - 1; k >= 0; k--) {
			const int64_t weight = svm->weights[k][band];

			energy += energies[k][band];
			if (weight != 0) {
				sum += (weight * feature(energy, log2_unit)) >> 16;
			}
		}
		if (guard != NULL && guard->weights[band] != 0) {
			guarded +=
				((int64_t)guard->weights[band] * feature(energy, log2_unit)) >> 16;
		}
	}
	return limited(sum < guarded ? sum : guarded);
}

int32_t eeg_svm_score(struct fulmine_eeg_detector *detector, int32_t margin)
{
	const struct eeg_svm *svm = detector->svm;

	if (!detector->started) {
		detector->started = true;
		detector->smoothed = margin;
	}

	const int64_t change = ((int64_t)svm->smoothing * (margin - detector->smoothed)) >> 16;

	detector->smoothed = limited(detector->smoothed + change);

	const int64_t drift = detector->smoothed > detector->background
				      ? svm->drift
				      : -FALL_RATIO * (int64_t)svm->drift;

	detector->background = limited(detector->background + drift);
	/* A quiet background must not lower the threshold to where the guard no longer holds. */
	if (detector->guard != NULL && detector->background < svm->background) {
		detector->background = svm->background;
	}
	return limited((int64_t)detector->smoothed - detector->background + svm->background);
}

/* The windows around an artefact hold its edges, so the score starts again from a calm one. */
void eeg_svm_skip(struct fulmine_eeg_detector *detector)
{
	detector->started = true;
	detector->smoothed = limited(detector->background);
}
