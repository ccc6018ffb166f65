/* SPDX-License-Identifier: Apache-2.0 */

/* An update's way from the gateway's offer to the new version's first frame. The node only reacts.
 */

#ifndef FULMINE_UPLINK_DOWNLOAD_H_
#define FULMINE_UPLINK_DOWNLOAD_H_

#include <stdbool.h>

#include "json.h"

/** Takes up the update that the outbox remembers, and finds out what the last reset made of it. */
void fulmine_download_start(void);

/** Each takes the body of a command, and returns whether it is well-formed. */
bool fulmine_download_offer(const uint8_t *body, size_t length);
bool fulmine_download_chunk(const uint8_t *body, size_t length);

/**
 * Does a little of what is due, which may be a reset. Returns whether there is more.
 *
 * @param heard The gateway has acknowledged a frame of the current stream.
 */
bool fulmine_download_step(uint64_t now_us, bool heard);

/** Whether it has a time-out running, and so needs steps although nothing arrives. */
bool fulmine_download_is_timed(void);

/** Whether the gateway is owed a report, its payload, and that it is in the outbox. */
bool fulmine_download_report_is_due(void);
void fulmine_download_format_report(struct fulmine_json *json);
void fulmine_download_reported(void);

#endif /* FULMINE_UPLINK_DOWNLOAD_H_ */
