/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * @brief The timing of a transport's session with the broker, the same in every port.
 *
 * The broker counts wall time and the node virtual time, which may pass far slower or far faster.
 */

#ifndef FULMINE_PORT_LINK_POLICY_H_
#define FULMINE_PORT_LINK_POLICY_H_

#include <stdint.h>

/** The node pings ten times as often as it promises, in case its time is the slower. */
#define FULMINE_LINK_KEEP_ALIVE_S  300
#define FULMINE_LINK_PING_AFTER_MS 30000u

/**
 * How long a handshake, a message or a ping may go unanswered. In case the node's time is the
 * faster, this doubles whenever it runs out, and halves when a ping returns.
 */
#define FULMINE_LINK_PATIENCE_MIN_MS 10000u
#define FULMINE_LINK_PATIENCE_MAX_MS 160000u

/**
 * The pause before the next try, after @p failures earlier ones in a row: up to 250 ms at first,
 * doubling to 8 s. Up to half is taken off at random, so that a fleet does not return all at once.
 */
static inline uint32_t fulmine_link_back_off_ms(unsigned int failures, uint32_t random)
{
	uint32_t half = 125u << (failures < 5 ? failures : 5);

	return half + random % half;
}

#endif /* FULMINE_PORT_LINK_POLICY_H_ */
