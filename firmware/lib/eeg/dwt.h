/* SPDX-License-Identifier: Apache-2.0 */

/* Energies of a five-level periodic wavelet transform, with Daubechies' eight-tap filters. */

#ifndef FULMINE_EEG_DWT_H_
#define FULMINE_EEG_DWT_H_

#include <fulmine/eeg.h>

#define EEG_LEVELS 5
/* 0-4, 4-8, 8-16, 16-32, 32-64 and 64-128 Hz. */
#define EEG_BANDS (EEG_LEVELS + 1)
#define EEG_TAPS  8

struct eeg_dwt_scratch {
	int32_t signal[FULMINE_EEG_WINDOW + EEG_TAPS];
};

/* The signal must lie within +-20,000. */
void eeg_dwt_energies(const int16_t signal[FULMINE_EEG_WINDOW], uint64_t energies[EEG_BANDS],
		      struct eeg_dwt_scratch *scratch);

#endif /* FULMINE_EEG_DWT_H_ */
