/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * @brief Send a classifier's answers to the gateway. docs/how-to/nn.md has the payload.
 */

#ifndef FULMINE_LABELS_H_
#define FULMINE_LABELS_H_

#include <fulmine/nn.h>

#ifdef __cplusplus
extern "C" {
#endif

#define FULMINE_LABELS_MAX 16

/**
 * Sends what fulmine_nn_classify() gave, as a frame of the kind FULMINE_KIND_LABEL.
 *
 * @param frame Which input they are for, such as the camera's count of frames.
 * @return As fulmine_uplink_sendv(), or -EINVAL unless @p count is 1 to FULMINE_LABELS_MAX.
 */
int fulmine_labels_send(uint32_t frame, uint32_t model_version, const struct fulmine_nn_class *best,
			size_t count);

#ifdef __cplusplus
}
#endif

#endif /* FULMINE_LABELS_H_ */
