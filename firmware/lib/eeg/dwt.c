/* SPDX-License-Identifier: Apache-2.0 */

#include "dwt.h"

#include "../fixed.h"

/* With 13 bits, the sums of the last level just fit a word. */
#define TAP_BITS 13
/* Output n covers inputs 2n - 3 to 2n + 4, as in PyWavelets' periodization mode. */
#define LEAD 3

/* db4's low-pass filter. Even and odd taps have equal sums, so no constant leaks into a detail. */
static const int32_t taps[EEG_TAPS] = {1887, 5856, 5168, -229, -1532, 253, 270, -87};

/*
 * Replaces a signal, which starts LEAD places into the buffer, with its approximation of half the
 * length. Returns the energy of the detail.
 */
static uint64_t halve(int32_t *buffer, int length)
{
	int32_t *signal = buffer + LEAD;
	int32_t x[EEG_TAPS];
	uint64_t energy = 0;

	for (int i = 0; i < EEG_TAPS - 2; i++) {
		x[i + 2] = signal[(i - LEAD + length) % length];
	}
	for (int i = 0; i < LEAD; i++) {
		signal[length + i] = signal[i];
	}
	/* Four outputs a turn bring the sliding window back to the same registers. */
	for (int n = 0; n < length / 2; n += 4) {
		UNROLLED
		for (int k = 0; k < 4; k++) {
			int32_t low = 0, high = 0;

			UNROLLED
			for (int i = 0; i < EEG_TAPS; i++) {
				const int32_t mirrored = taps[EEG_TAPS - 1 - i];

				x[i] = i < EEG_TAPS - 2 ? x[i + 2] : buffer[2 * (n + k) + i];
				low = i == 0 ? taps[i] * x[i] : fulmine_mac(taps[i], x[i], low);
				high = i == 0 ? mirrored * x[i]
					      : (i % 2 ? fulmine_msu(mirrored, x[i], high)
						       : fulmine_mac(mirrored, x[i], high));
			}
			signal[n + k] = fulmine_addrn(low, 0, TAP_BITS);
			high = fulmine_addrn(high, 0, TAP_BITS);
			energy += (uint64_t)((int64_t)high * high);
		}
	}
	return energy;
}

void eeg_dwt_energies(const int16_t signal[FULMINE_EEG_WINDOW], uint64_t energies[EEG_BANDS],
		      struct eeg_dwt_scratch *scratch)
{
	int32_t *approximation = scratch->signal + LEAD;
	int length = FULMINE_EEG_WINDOW;

	for (int i = 0; i < length; i++) {
		approximation[i] = signal[i];
	}
	for (int band = EEG_LEVELS; band > 0; band--, length /= 2) {
		energies[band] = halve(scratch->signal, length);
	}
	energies[0] = 0;
	for (int i = 0; i < length; i++) {
		energies[0] += (uint64_t)((int64_t)approximation[i] * approximation[i]);
	}
}
