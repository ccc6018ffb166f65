/* SPDX-License-Identifier: Apache-2.0 */

/* Starts the transport from the node's settings, and sorts what comes down it. */

#ifndef FULMINE_UPLINK_LINK_H_
#define FULMINE_UPLINK_LINK_H_

#include <fulmine/uplink.h>

/** Returns as fulmine_transport_start() does, or -ENOENT if a setting or the TLS key is missing. */
int fulmine_link_start(const char *device, const struct fulmine_uplink_config *config,
		       struct fulmine_uplink_counters *counters);

/** Whether the gateway waits to hear the command counter, and that a status has told it. */
bool fulmine_link_receipt_is_due(void);
void fulmine_link_receipt_sent(void);

#endif /* FULMINE_UPLINK_LINK_H_ */
