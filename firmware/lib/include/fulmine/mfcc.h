/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * @brief Mel-frequency cepstral coefficients of a second of sound, as MLPerf Tiny's keyword
 * spotter takes them. docs/how-to/keywords.md has the definition.
 */

#ifndef FULMINE_MFCC_H_
#define FULMINE_MFCC_H_

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define FULMINE_MFCC_SAMPLES      16000 /**< one second */
#define FULMINE_MFCC_FRAMES       49
#define FULMINE_MFCC_COEFFICIENTS 10

/**
 * Computes them on the cluster, in the region `mfcc`. Call it on hart 0.
 *
 * The sound is first scaled to a highest sample of 1, so its volume does not matter.
 *
 * @param ring The samples, which start at index @p oldest and wrap around.
 * @param step The value of one count of @p features, such as a network's `sample_step`.
 * @param features Gets the counts, frame by frame. They saturate.
 * @param harts How many share the work, from 1. The results do not depend on it.
 * @retval 0 Done.
 * @retval -EINVAL @p oldest is outside the ring, or the cluster has no such number of harts.
 * @retval -ENOMEM L1 has no room for 47 kB.
 */
int fulmine_mfcc(const int16_t ring[FULMINE_MFCC_SAMPLES], uint32_t oldest, float step,
		 int16_t features[FULMINE_MFCC_FRAMES * FULMINE_MFCC_COEFFICIENTS],
		 unsigned int harts);

#ifdef __cplusplus
}
#endif

#endif /* FULMINE_MFCC_H_ */
