/* SPDX-License-Identifier: Apache-2.0 */

#include "svm.h"

#include "fixed.h"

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

const struct eeg_svm *eeg_svm_find(const struct fulmine_model *model, uint32_t channels)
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

/* Each squaring of the mantissa yields a bit. The value must not be 0. */
int32_t eeg_log2(uint64_t value)
{
	const int zeros = __builtin_clzll(value);
	uint32_t mantissa = (uint32_t)((value << zeros) >> 32); /* Q31 */
	int32_t result = 63 - zeros;

	UNROLLED
	for (int bit = 0; bit < LOG2_BITS; bit++) {
		const uint32_t square = mul_high_unsigned(mantissa, mantissa); /* Q30 */
		const uint32_t carry = square >> 31;

		result = 2 * result + (int32_t)carry;
		mantissa = square << (carry ^ 1);
	}
	return result * (ONE >> LOG2_BITS);
}

/*
 * Feature [k][band] is the energy of component k and all weaker ones. So the first row is the
 * whole signal's, which compares between montages.
 */
int32_t eeg_svm_margin(const struct eeg_svm *svm, const uint64_t energies[][EEG_BANDS],
		       int32_t log2_unit)
{
	int64_t sum = 0;

	for (int band = 0; band < EEG_BANDS; band++) {
		uint64_t energy = 0;

		for (int k = FULMINE_EEG_COMPONENTS - 1; k >= 0; k--) {
			energy += energies[k][band];
			if (svm->weights[k][band] == 0) {
				continue;
			}

			int32_t feature = energy > 0 ? eeg_log2(energy) + log2_unit : LOG2_FLOOR;

			feature = feature > LOG2_FLOOR ? feature : LOG2_FLOOR;
			sum += ((int64_t)svm->weights[k][band] * feature) >> 16;
		}
	}
	return limited(sum + svm->bias);
}

int32_t eeg_svm_score(const struct eeg_svm *svm, struct fulmine_eeg_history *history,
		      int32_t margin)
{
	if (!history->started) {
		*history = (struct fulmine_eeg_history){true, margin, svm->background};
	}

	const int64_t change = ((int64_t)svm->smoothing * (margin - history->smoothed)) >> 16;

	history->smoothed = limited(history->smoothed + change);

	const int64_t drift = history->smoothed > history->background
				      ? svm->drift
				      : -FALL_RATIO * (int64_t)svm->drift;

	history->background = limited(history->background + drift);
	return limited((int64_t)history->smoothed - history->background + svm->background);
}
