/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * @brief Seizure detection as in section VI-C of the Fulmine paper: PCA, wavelet energies, SVM.
 *
 * Fill fulmine_eeg_hop() with samples and push it. Whenever that completes a window, analyse it,
 * send its payload and release it. Nothing stays in L1 between windows, so the cluster may lose
 * power then. Make all calls on hart 0. The arithmetic is in integers only.
 * docs/how-to/eeg.md has the method and the formats.
 */

#ifndef FULMINE_EEG_H_
#define FULMINE_EEG_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <fulmine/model.h>
#include <fulmine/port/cluster.h>
#include <fulmine/port/sensor.h>
#include <fulmine/uplink.h>

#ifdef __cplusplus
extern "C" {
#endif

#define FULMINE_EEG_RATE_HZ      256
#define FULMINE_EEG_WINDOW       256
#define FULMINE_EEG_HOP          128
#define FULMINE_EEG_MAX_CHANNELS 23
#define FULMINE_EEG_COMPONENTS   9
#define FULMINE_EEG_MAX_PIECES   6

/** The ADC's descriptor for EEG, as far as there are channels. The node only passes it on. */
struct fulmine_eeg_montage {
	uint64_t step_uv; /**< the bits of a double */
	struct {
		uint64_t offset_uv; /**< the bits of a double */
		char label[16];
	} channels[FULMINE_EEG_MAX_CHANNELS];
};

#define FULMINE_EEG_SEIZURE 0x01 /**< the score is above 0 */
#define FULMINE_EEG_SCORED  0x02 /**< the node has a detector */

/** These bits of the flags are 0 if the signal is usable. Otherwise the score is 0, and they are:
 */
#define FULMINE_EEG_FLAW     0x0c
#define FULMINE_EEG_FLAT     0x04
#define FULMINE_EEG_CLIPPED  0x08
#define FULMINE_EEG_ARTEFACT 0x0c /**< not physiological */

/** The start of a payload. */
struct fulmine_eeg_header {
	uint8_t version;
	uint8_t flags;
	uint8_t channels;
	uint8_t components; /**< 0 if the exact samples follow */
	uint16_t samples;
	uint16_t hop;
	uint64_t first_sample;
	uint32_t rate_millihertz;
	int32_t score; /**< with 16 fractional bits */
};

/** A model's sections, and the memory of earlier windows. */
struct fulmine_eeg_detector {
	const struct eeg_svm *svm;
	const struct eeg_guard *guard;
	bool started;
	int32_t smoothed;
	int32_t background;
};

/** A pipeline. It must be in L2, and at 12 kB is too large for most stacks. */
struct fulmine_eeg {
	struct fulmine_eeg_header header; /**< describes the last window; the rest is private */
	struct fulmine_eeg_montage montage;
	struct fulmine_eeg_detector detector;
	struct eeg_work *work;
	uint64_t next_sample;
	bool started;
	uint8_t newer;
	uint8_t harts;
	__attribute__((aligned(4))) int16_t hops[2][FULMINE_EEG_HOP * FULMINE_EEG_MAX_CHANNELS];
};

/**
 * Prepares for an opened sensor. There is no detector yet.
 *
 * A sensor that does not describe its channels is taken to give microvolts.
 *
 * @param harts How many share a window, from 1. The results do not depend on it.
 * @retval -ERANGE The sensor has too many channels.
 * @retval -EINVAL The cluster has no such number of harts.
 */
int fulmine_eeg_init(struct fulmine_eeg *eeg, const struct fulmine_sensor *sensor,
		     unsigned int harts);

/**
 * Detects with this model from the next window on. Its bytes must stay in place.
 *
 * @retval -ENOENT It has no detector for this many channels, so now there is none.
 * @retval -ENOTSUP The sensor's rate is not FULMINE_EEG_RATE_HZ, so now there is none.
 */
int fulmine_eeg_use_model(struct fulmine_eeg *eeg, const struct fulmine_model *model);

/** Where the next FULMINE_EEG_HOP frames go. Writing there ends the last window. */
int16_t *fulmine_eeg_hop(struct fulmine_eeg *eeg);

/**
 * Takes the hop that starts with this sample.
 *
 * @return Whether it completes a window: not so the first hop, nor the first after a gap.
 */
bool fulmine_eeg_push(struct fulmine_eeg *eeg, uint64_t first_sample);

/**
 * Runs the regions `check`, `pca`, `dwt` and `svm` on the window, and sets the header's verdict.
 *
 * @retval 0 Done. The results take 36 kB of L1 until fulmine_eeg_release().
 * @retval -ENOMEM L1 has no room.
 */
int fulmine_eeg_analyse(struct fulmine_eeg *eeg);

/**
 * Lists the parts of the analysed window's payload, for fulmine_uplink_sendv().
 *
 * @param raw Whether to carry the exact samples in place of the components.
 * @return The number of pieces.
 */
size_t fulmine_eeg_payload(struct fulmine_eeg *eeg, bool raw,
			   struct fulmine_piece pieces[FULMINE_EEG_MAX_PIECES]);

/** Gives L1 back, which ends the payload's life. */
void fulmine_eeg_release(struct fulmine_eeg *eeg);

#ifdef __cplusplus
}
#endif

#endif /* FULMINE_EEG_H_ */
