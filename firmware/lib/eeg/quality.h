/* SPDX-License-Identifier: Apache-2.0 */

/* Whether a window's signal can be EEG at all: each channel's, and then the whole's. */

#ifndef FULMINE_EEG_QUALITY_H_
#define FULMINE_EEG_QUALITY_H_

#include <fulmine/eeg.h>

struct eeg_channel {
	int32_t mean;
	int32_t peak; /* the furthest that a sample is from the mean */
	int32_t span;
	uint8_t flaw;
	bool wild; /* flawed, and so large that it would drown the others */
};

struct eeg_quality {
	const int16_t *samples; /* frame by frame */
	int count;
	/* Limits of a channel's span, from its lowest sample to its highest, in ADC codes. */
	int32_t flat, lively, loud, huge, most;
	struct eeg_channel channels[FULMINE_EEG_MAX_CHANNELS];
};

struct eeg_verdict {
	uint8_t flaw;
	uint8_t kept; /* channels that are neither flat nor wild */
	uint8_t wild;
};

/* One ADC code is mantissa * 2^exponent microvolts, with a mantissa of 24 bits. */
void eeg_quality_init(struct eeg_quality *quality, const int16_t *samples, int count,
		      uint32_t mantissa, int exponent);

/* A cluster task that fills `channels`. */
void eeg_quality_task(void *quality, unsigned int hart, unsigned int harts);

/* Compares the channels, which may find more of them wild. */
struct eeg_verdict eeg_quality_verdict(struct eeg_quality *quality);

#endif /* FULMINE_EEG_QUALITY_H_ */
