/* SPDX-License-Identifier: Apache-2.0 */

#include "quality.h"

#include "../fixed.h"

#define FLAT_UV   2    /* as for a recording without cerebral activity */
#define LIVELY_UV 20   /* as for a low-voltage one */
#define LOUD_UV   400  /* above a calm background */
#define HUGE_UV   1200 /* reached only in large seizures */
#define MOST_UV   3000 /* beyond anything on the scalp */

/* If more channels are wild, the head is moving or the cable loose, and the rest are suspect. */
#define LIVELY_FOR_WILD 4
/* What is huge on one channel is loud on one in this many, if it comes from the brain. */
#define FIELD 3

/* A histogram of the span has this many bins, of which those at either end are counted. */
#define BINS       64
#define OUTER_BINS 8
#define BIN_BITS   16

/* Samples are compared with those 31 ms to either side, and may miss by 1/32 of their power. */
#define LAG    8
#define STRIDE 4
#define PURITY 32

/* In a window's steps, a sine wave has 128 times the largest one's power, and EEG under 80. */
#define EVEN_STEPS 112

/* Samples are scaled down to a span of 2^11, so that 256 squares fit a word. */
#define SPAN_BITS 11
#define FULL_SPAN 65536

/* One channel of the window. */
struct trace {
	const int16_t *samples;
	int stride;
	int32_t low, high, mean;
	int shift;
};

struct steps {
	bool noise, jump, even;
};

static int32_t in_codes(uint32_t microvolts, uint32_t mantissa, int exponent)
{
	const int lift = 40, shift = lift + exponent;
	const uint64_t lifted = ((uint64_t)microvolts << lift) / mantissa;
	const uint64_t codes = shift < 0 ? FULL_SPAN : shift < 64 ? lifted >> shift : 0;

	return codes < FULL_SPAN ? (int32_t)codes : FULL_SPAN;
}

void eeg_quality_init(struct eeg_quality *quality, const int16_t *samples, int count,
		      uint32_t mantissa, int exponent)
{
	quality->samples = samples;
	quality->count = count;
	quality->flat = in_codes(FLAT_UV, mantissa, exponent);
	quality->lively = in_codes(LIVELY_UV, mantissa, exponent);
	quality->loud = in_codes(LOUD_UV, mantissa, exponent);
	quality->huge = in_codes(HUGE_UV, mantissa, exponent);
	quality->most = in_codes(MOST_UV, mantissa, exponent);
}

INLINE struct trace measure(const int16_t *samples, int stride)
{
	int32_t sum = 0, low = *samples, high = *samples;

	UNROLLED
	for (int t = 0; t < FULMINE_EEG_WINDOW; t++) {
		const int32_t value = samples[t * stride];

		sum += value;
		low = fulmine_min(value, low);
		high = fulmine_max(value, high);
	}
	return (struct trace){
		.samples = samples,
		.stride = stride,
		.low = low,
		.high = high,
		.mean = shift_rounded(sum, __builtin_ctz(FULMINE_EEG_WINDOW)),
		.shift = fulmine_max(bit_length((uint32_t)(high - low)) - SPAN_BITS, 0),
	};
}

INLINE int32_t scaled(const struct trace *trace, int t)
{
	return (trace->samples[t * trace->stride] - trace->mean) >> trace->shift;
}

/*
 * Samples rest on an extreme. A filter after the clipping makes the plateau ring, and then they
 * pile up near it. A sine wave has 23% of its samples in the fullest bins and 46% in all outer
 * ones.
 */
INLINE bool is_clipped(const struct trace *trace)
{
	const int32_t span = trace->high - trace->low;
	const int32_t reach = (span - 1) / (BINS / OUTER_BINS);
	const int32_t per_code = (BINS << BIN_BITS) / span;
	const int32_t inner_low = trace->low + reach + 1;
	const uint32_t inner_count = (uint32_t)(span - 2 * reach - 1);
	uint16_t counts[2][OUTER_BINS] = {0};
	int at_rail = 0, piled = 0, outer = 0;

	for (int t = 0; t < FULMINE_EEG_WINDOW; t++) {
		const int32_t value = trace->samples[t * trace->stride];

		if ((uint32_t)(value - inner_low) >= inner_count) {
			const bool upper = value >= inner_low;
			const int32_t distance = upper ? trace->high - value : value - trace->low;

			counts[upper][(distance * per_code) >> BIN_BITS]++;
			at_rail += distance == 0;
			outer++;
		}
	}
	for (int end = 0; end < 2; end++) {
		int32_t fullest = 0;

		for (int bin = 1; bin < OUTER_BINS; bin++) {
			fullest = fulmine_max(counts[end][bin - 1] + counts[end][bin], fullest);
		}
		piled += fullest;
	}
	return at_rail >= FULMINE_EEG_WINDOW / 8 || piled >= FULMINE_EEG_WINDOW * 5 / 16 ||
	       outer >= FULMINE_EEG_WINDOW * 5 / 8;
}

/*
 * Steps are as strong as the signal itself where its power lies around 43 Hz. A jump is one step
 * that covers half the span, and that stands out as a muscle's spikes do not. Only a generator's
 * sine or triangle has even steps, of which none stands out.
 */
INLINE struct steps judge_steps(const struct trace *trace)
{
	int32_t last = scaled(trace, 0), power = last * last, step_power = 0, largest = 0;

	UNROLLED
	for (int t = 1; t < FULMINE_EEG_WINDOW; t++) {
		const int32_t value = scaled(trace, t), step = value - last;
		const int32_t square = step * step;

		power = fulmine_mac(value, value, power);
		step_power += square;
		largest = fulmine_max(square, largest);
		last = value;
	}

	const int32_t span = (trace->high - trace->low) >> trace->shift;

	return (struct steps){
		.noise = step_power > power,
		.jump = 4 * largest > fulmine_max(span * span, step_power),
		.even = step_power > EVEN_STEPS * largest,
	};
}

/*
 * In a sine wave, the samples to either side add up to a fixed multiple of the one between them.
 * That also holds for any slow swing, but not for a large seizure, which is ragged.
 */
INLINE bool is_sine(const struct trace *trace)
{
	int32_t mm = 0, ms = 0, ss = 0;

	for (int t = LAG; t < FULMINE_EEG_WINDOW - LAG; t += STRIDE) {
		const int32_t middle = scaled(trace, t);
		const int32_t sides = scaled(trace, t - LAG) + scaled(trace, t + LAG);

		mm += middle * middle;
		ms += middle * sides;
		ss += sides * sides;
	}
	return (int64_t)ss * mm - (int64_t)ms * ms < (int64_t)mm * mm / PURITY;
}

static struct eeg_channel judge(const struct eeg_quality *quality, int index)
{
	const struct trace trace = measure(&quality->samples[index], quality->count);
	const int32_t span = trace.high - trace.low;
	struct eeg_channel channel = {
		.mean = trace.mean,
		.peak = fulmine_max(trace.high - trace.mean, trace.mean - trace.low),
		.span = span,
	};

	if (span <= quality->flat) {
		channel.flaw = FULMINE_EEG_FLAT;
		return channel;
	}

	const struct steps steps = judge_steps(&trace);

	if (steps.noise) {
		/* Mains and muscle hardly reach the bands that a seizure shows in. */
		channel.flaw = FULMINE_EEG_ARTEFACT;
		channel.wild = span > quality->huge;
		return channel;
	}

	const bool clipped = is_clipped(&trace);

	channel.wild = (span > quality->lively && steps.even) ||
		       (span > quality->loud &&
			(clipped || steps.jump || span > quality->most || is_sine(&trace)));
	channel.flaw = clipped ? FULMINE_EEG_CLIPPED : channel.wild ? FULMINE_EEG_ARTEFACT : 0;
	return channel;
}

void eeg_quality_task(void *argument, unsigned int hart, unsigned int harts)
{
	struct eeg_quality *quality = argument;

	for (int index = (int)hart; index < quality->count; index += (int)harts) {
		quality->channels[index] = judge(quality, index);
	}
}

static void find_lone_channels(struct eeg_quality *quality)
{
	struct eeg_channel *const end = &quality->channels[quality->count];
	int sound = 0, loud = 0;

	for (const struct eeg_channel *channel = quality->channels; channel < end; channel++) {
		sound += channel->flaw == 0;
		loud += channel->flaw == 0 && channel->span > quality->loud;
	}
	if (loud == 0 || FIELD * loud >= sound) {
		return;
	}
	for (struct eeg_channel *channel = quality->channels; channel < end; channel++) {
		if (channel->flaw == 0 && channel->span > quality->huge) {
			channel->flaw = FULMINE_EEG_ARTEFACT;
			channel->wild = true;
		}
	}
}

struct eeg_verdict eeg_quality_verdict(struct eeg_quality *quality)
{
	int sound = 0, lively = 0, clipped = 0, artefacts = 0, wild = 0;

	find_lone_channels(quality);
	for (int index = 0; index < quality->count; index++) {
		const struct eeg_channel *channel = &quality->channels[index];

		sound += channel->flaw == 0;
		lively += channel->flaw == 0 && channel->span > quality->lively;
		clipped += channel->flaw == FULMINE_EEG_CLIPPED;
		artefacts += channel->flaw == FULMINE_EEG_ARTEFACT;
		wild += channel->wild;
	}

	const int live = sound + clipped + artefacts;
	struct eeg_verdict verdict = {.kept = (uint8_t)(live - wild), .wild = (uint8_t)wild};

	if (live == 0) {
		verdict.flaw = FULMINE_EEG_FLAT;
	} else if (2 * sound < live || lively < LIVELY_FOR_WILD * wild) {
		verdict.flaw = clipped > artefacts ? FULMINE_EEG_CLIPPED : FULMINE_EEG_ARTEFACT;
	}
	return verdict;
}
