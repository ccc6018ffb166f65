/* SPDX-License-Identifier: Apache-2.0 */

/* The payload of a status frame. */

#ifndef FULMINE_UPLINK_STATUS_H_
#define FULMINE_UPLINK_STATUS_H_

#include "outbox.h"

#define FULMINE_STATUS_MAX_BYTES 448u

/** Returns the payload's length. @p previous is the outbox's state before this stream began. */
size_t fulmine_status_format(char payload[FULMINE_STATUS_MAX_BYTES],
			     const struct fulmine_uplink_config *config,
			     const struct fulmine_outbox_state *previous);

#endif /* FULMINE_UPLINK_STATUS_H_ */
