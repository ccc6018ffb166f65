/* SPDX-License-Identifier: Apache-2.0 */

#include <fulmine/eeg.h>

#include <errno.h>
#include <string.h>

#include <fulmine/l1.h>
#include <fulmine/region.h>

#include "pca.h"
#include "quality.h"
#include "svm.h"

#define PAYLOAD_VERSION 1
#define Q16             65536

#define DOUBLE_FRACTION_BITS 52
#define DOUBLE_BIAS          1023
#define DOUBLE_ONE           ((uint64_t)DOUBLE_BIAS << DOUBLE_FRACTION_BITS)
#define STEP_FRACTION_BITS   23

_Static_assert(sizeof(struct fulmine_eeg_header) == 24, "the header is sent as it lies in memory");

/* What lies in L1. */
struct eeg_work {
	struct eeg_quality quality;
	struct eeg_pca pca;
	struct eeg_dwt_scratch scratch[FULMINE_CLUSTER_HARTS];
	uint64_t energies[FULMINE_EEG_COMPONENTS][EEG_BANDS];
};

static size_t montage_size(const struct fulmine_eeg *eeg)
{
	return sizeof(eeg->montage.step_uv) +
	       eeg->header.channels * sizeof(eeg->montage.channels[0]);
}

static size_t hop_size(const struct fulmine_eeg *eeg)
{
	return FULMINE_EEG_HOP * eeg->header.channels * sizeof(int16_t);
}

static void number_channels(struct fulmine_eeg_montage *montage)
{
	*montage = (struct fulmine_eeg_montage){.step_uv = DOUBLE_ONE};
	for (int i = 0; i < FULMINE_EEG_MAX_CHANNELS; i++) {
		const char label[] = {'C', 'H', (char)('0' + (i + 1) / 10),
				      (char)('0' + (i + 1) % 10)};

		memcpy(montage->channels[i].label, label, sizeof(label));
	}
}

int fulmine_eeg_init(struct fulmine_eeg *eeg, const struct fulmine_sensor *sensor,
		     unsigned int harts)
{
	memset(eeg, 0, sizeof(*eeg));
	if (sensor->channels < 1 || sensor->channels > FULMINE_EEG_MAX_CHANNELS) {
		return -ERANGE;
	}
	if (harts < 1 || harts > FULMINE_CLUSTER_HARTS) {
		return -EINVAL;
	}
	eeg->harts = (uint8_t)harts;
	eeg->header = (struct fulmine_eeg_header){
		.version = PAYLOAD_VERSION,
		.channels = (uint8_t)sensor->channels,
		.samples = FULMINE_EEG_WINDOW,
		.hop = FULMINE_EEG_HOP,
		.rate_millihertz = sensor->rate_millihertz,
	};
	if (fulmine_sensor_descriptor(&eeg->montage, sizeof(eeg->montage)) != montage_size(eeg)) {
		number_channels(&eeg->montage);
	}
	return 0;
}

int fulmine_eeg_use_model(struct fulmine_eeg *eeg, const struct fulmine_model *model)
{
	eeg->detector.svm = NULL;
	if (eeg->header.rate_millihertz != FULMINE_EEG_RATE_HZ * 1000) {
		return -ENOTSUP;
	}
	eeg->detector = eeg_svm_find(model, eeg->header.channels);
	return eeg->detector.svm != NULL ? 0 : -ENOENT;
}

int16_t *fulmine_eeg_hop(struct fulmine_eeg *eeg)
{
	return eeg->hops[!eeg->newer];
}

bool fulmine_eeg_push(struct fulmine_eeg *eeg, uint64_t first_sample)
{
	const bool complete = eeg->started && first_sample == eeg->next_sample;

	eeg->newer = !eeg->newer;
	eeg->started = true;
	eeg->next_sample = first_sample + FULMINE_EEG_HOP;
	if (complete) {
		eeg->header.first_sample = first_sample - FULMINE_EEG_HOP;
	}
	return complete;
}

static void dwt_task(void *argument, unsigned int hart, unsigned int harts)
{
	struct eeg_work *work = argument;

	for (int k = (int)hart; k < FULMINE_EEG_COMPONENTS; k += (int)harts) {
		if (k < work->pca.count) {
			eeg_dwt_energies(work->pca.out.series[k], work->energies[k],
					 &work->scratch[hart]);
		} else {
			memset(work->energies[k], 0, sizeof(work->energies[k]));
		}
	}
}

/* One ADC code is step_mantissa() * 2^step_exponent() microvolts. */
static uint32_t step_mantissa(const struct fulmine_eeg *eeg)
{
	const uint32_t hidden_bit = 1U << STEP_FRACTION_BITS;
	const uint64_t bits = eeg->montage.step_uv >> (DOUBLE_FRACTION_BITS - STEP_FRACTION_BITS);

	return hidden_bit | (uint32_t)(bits & (hidden_bit - 1));
}

static int step_exponent(const struct fulmine_eeg *eeg)
{
	return (int)((eeg->montage.step_uv >> DOUBLE_FRACTION_BITS) & 0x7ff) - DOUBLE_BIAS -
	       STEP_FRACTION_BITS;
}

static void fetch_samples(struct fulmine_eeg *eeg)
{
	int16_t *samples = eeg->work->pca.samples;
	int16_t *second_half = &samples[FULMINE_EEG_HOP * eeg->header.channels];

	fulmine_copy_in(samples, eeg->hops[!eeg->newer], hop_size(eeg));
	fulmine_copy_wait(fulmine_copy_in(second_half, eeg->hops[eeg->newer], hop_size(eeg)));
}

static struct eeg_verdict check(struct fulmine_eeg *eeg)
{
	struct eeg_quality *quality = &eeg->work->quality;

	fulmine_region_begin("check");
	fetch_samples(eeg);
	eeg_quality_init(quality, eeg->work->pca.samples, eeg->header.channels, step_mantissa(eeg),
			 step_exponent(eeg));
	fulmine_cluster_run(eeg_quality_task, quality, eeg->harts);

	const struct eeg_verdict verdict = eeg_quality_verdict(quality);

	fulmine_region_end();
	return verdict;
}

/* This uses the fetched samples up. */
static void find_components(struct fulmine_eeg *eeg, bool without_wild)
{
	fulmine_region_begin("pca");
	eeg_pca_init(&eeg->work->pca, &eeg->work->quality, without_wild);
	fulmine_cluster_run(eeg_pca_task, &eeg->work->pca, eeg->harts);
	fulmine_region_end();
}

static void classify(struct fulmine_eeg *eeg, unsigned int channels)
{
	const struct eeg_work *work = eeg->work;

	fulmine_region_begin("dwt");
	fulmine_cluster_run(dwt_task, eeg->work, eeg->harts);
	fulmine_region_end();

	fulmine_region_begin("svm");
	if (eeg->detector.svm != NULL) {
		const int32_t log2_step = eeg_log2(step_mantissa(eeg)) +
					  (step_exponent(eeg) + work->pca.out.exponent) * Q16;
		/* What one unit of energy is in square microvolts, per sample and channel. */
		const int32_t log2_unit = 2 * log2_step - eeg_log2(FULMINE_EEG_WINDOW * channels);

		eeg->header.score = eeg_svm_score(
			&eeg->detector, eeg_svm_margin(&eeg->detector, work->energies, log2_unit));
		eeg->header.flags |= eeg->header.score > 0 ? FULMINE_EEG_SEIZURE : 0;
	}
	fulmine_region_end();
}

static void analyse(void *argument)
{
	struct fulmine_eeg *eeg = argument;
	const struct eeg_verdict verdict = check(eeg);
	const bool scored = eeg->detector.svm != NULL;
	const bool without_wild = scored && verdict.flaw == 0 && verdict.wild > 0;

	eeg->header.flags = verdict.flaw | (scored ? FULMINE_EEG_SCORED : 0);
	eeg->header.score = 0;
	find_components(eeg, without_wild);
	if (verdict.flaw == 0) {
		classify(eeg, verdict.kept);
	} else {
		eeg_svm_skip(&eeg->detector);
	}
	/* The payload has every channel, also those that the detector had to do without. */
	if (without_wild) {
		fetch_samples(eeg);
		find_components(eeg, false);
	}
}

int fulmine_eeg_analyse(struct fulmine_eeg *eeg)
{
	fulmine_eeg_release(eeg);
	eeg->work = fulmine_l1_alloc(sizeof(*eeg->work));
	if (eeg->work == NULL) {
		return -ENOMEM;
	}
	fulmine_l1_call(analyse, eeg, FULMINE_CLUSTER_STACK);
	return 0;
}

size_t fulmine_eeg_payload(struct fulmine_eeg *eeg, bool raw,
			   struct fulmine_piece pieces[FULMINE_EEG_MAX_PIECES])
{
	const struct eeg_components *out = &eeg->work->pca.out;
	const size_t count = (size_t)eeg->work->pca.count;
	const size_t row = eeg->header.channels * sizeof(int16_t);
	struct fulmine_piece *piece = pieces;

	eeg->header.components = raw ? 0 : (uint8_t)count;
	*piece++ = (struct fulmine_piece){&eeg->header, sizeof(eeg->header)};
	*piece++ = (struct fulmine_piece){&eeg->montage, montage_size(eeg)};
	if (raw) {
		*piece++ = (struct fulmine_piece){eeg->hops[!eeg->newer], hop_size(eeg)};
		*piece++ = (struct fulmine_piece){eeg->hops[eeg->newer], hop_size(eeg)};
	} else {
		*piece++ = (struct fulmine_piece){&out->exponent, sizeof(out->exponent)};
		*piece++ = (struct fulmine_piece){out->means, row};
		*piece++ = (struct fulmine_piece){out->basis, count * row};
		*piece++ = (struct fulmine_piece){out->series, count * sizeof(out->series[0])};
	}
	return (size_t)(piece - pieces);
}

void fulmine_eeg_release(struct fulmine_eeg *eeg)
{
	fulmine_l1_free(eeg->work);
	eeg->work = NULL;
}
