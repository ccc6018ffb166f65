/* SPDX-License-Identifier: Apache-2.0 */

#ifndef FULMINE_UPLINK_STATUS_H_
#define FULMINE_UPLINK_STATUS_H_

#include "json.h"
#include "outbox.h"

/** A status frame's payload. @p previous is the outbox's state before this stream began. */
void fulmine_status_format(struct fulmine_json *json, const struct fulmine_uplink_config *config,
			   const struct fulmine_outbox_state *previous);

#endif /* FULMINE_UPLINK_STATUS_H_ */
