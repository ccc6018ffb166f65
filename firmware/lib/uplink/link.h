/* SPDX-License-Identifier: Apache-2.0 */

/* Starts the transport from the node's settings, and sorts what comes down it. */

#ifndef FULMINE_UPLINK_LINK_H_
#define FULMINE_UPLINK_LINK_H_

#include <fulmine/uplink.h>

/** Returns as fulmine_transport_start() does, or -ENOENT if a setting or the TLS key is missing. */
int fulmine_link_start(const char *device, const struct fulmine_uplink_config *config,
		       struct fulmine_uplink_counters *counters);

#endif /* FULMINE_UPLINK_LINK_H_ */
