/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * @brief The running image and model, which updates replace. See docs/how-to/updates.md.
 *
 * The uplink downloads, installs and confirms updates by itself. An application only has to take
 * its model from here.
 */

#ifndef FULMINE_UPDATE_H_
#define FULMINE_UPDATE_H_

#include <stdbool.h>

#include <fulmine/model.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * Opens the newest whole model in flash. It is the same one until the next reset.
 *
 * @return As fulmine_model_open().
 */
int fulmine_update_open_model(struct fulmine_model *model);

/** Takes a model into use and returns 0, or returns a negative errno. It may copy @p model. */
typedef int (*fulmine_model_user)(const struct fulmine_model *model, void *context);

/**
 * Offers @p use the newest whole model and, if it refuses that, the one before. So an update with
 * a model that the application cannot run is reverted, and the node can take the next.
 *
 * Call it before fulmine_uplink_init(). fulmine_update_open_model() then gives the model taken.
 *
 * @return 0, or the newest model's error: that of fulmine_model_open(), or that of @p use.
 */
int fulmine_update_use_model(fulmine_model_user use, void *context);

/** Whether MCUboot has swapped this image in, and will swap it out again at the next reset. */
bool fulmine_update_on_trial(void);

/**
 * Keeps the image that is on trial, if there is one. The uplink calls this once the gateway has
 * acknowledged a frame of the current stream; an application without the uplink must, within 60 s.
 *
 * @return 0, or the flash's error.
 */
int fulmine_update_confirm(void);

#ifdef __cplusplus
}
#endif

#endif /* FULMINE_UPDATE_H_ */
