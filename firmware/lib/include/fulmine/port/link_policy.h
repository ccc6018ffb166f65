/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * @brief When a transport pings the broker, gives it up and tries again: the same in every port.
 *
 * The broker counts wall time and the node virtual time, which may pass far slower or far faster.
 */

#ifndef FULMINE_PORT_LINK_POLICY_H_
#define FULMINE_PORT_LINK_POLICY_H_

#include <stdbool.h>
#include <stdint.h>

#define FULMINE_LINK_KEEP_ALIVE_S 300

/** Forgets earlier failures, and what they taught about the broker's speed. */
void fulmine_link_start_afresh(void);

/** A session has ended, or has yet to begin: no answer is due, and packet ids start again. */
void fulmine_link_session_ended(void);

/** A session is open and subscribed. */
void fulmine_link_session_opened(void);

/** Counts a failure, and returns the pause before the next try. */
uint32_t fulmine_link_back_off_ms(uint32_t random);

/** Call this first in each poll. */
void fulmine_link_tick(uint32_t now_ms);

/** How long the transport may sleep before the next poll, if nothing arrives. */
uint32_t fulmine_link_idle_ms(void);

/** Something went out, or waits to, that the broker must answer. */
void fulmine_link_expect_answer(void);

/** The broker has sent something, or the node has been too busy to listen. */
void fulmine_link_heard(bool expects_more);

bool fulmine_link_ping_is_due(void);
void fulmine_link_ping_returned(void);

/** Whether an answer is overdue. The transport must then end the session. */
bool fulmine_link_gives_up(void);

/** For a packet that needs one. Never 0. */
uint16_t fulmine_link_next_id(void);

#endif /* FULMINE_PORT_LINK_POLICY_H_ */
