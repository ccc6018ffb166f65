/* SPDX-License-Identifier: Apache-2.0 */

#include <fulmine/port/link_policy.h>

/* The node pings ten times as often as it promises, in case its time is the slower. */
#define PING_AFTER_MS (FULMINE_LINK_KEEP_ALIVE_S * 100u)

/*
 * How long a handshake, a message or a ping may go unanswered. In case the node's time is the
 * faster, this doubles whenever it runs out, and halves when a ping returns.
 */
#define PATIENCE_MS        10000u
#define PATIENCE_DOUBLINGS 4

/* While an answer is due. A longer gap between polls was the application's, not the broker's. */
#define TICK_MS 1000u

#define BACK_OFF_MS        250u
#define BACK_OFF_DOUBLINGS 5

static struct {
	uint32_t polled_at_ms;
	unsigned int patience_doublings;
	unsigned int back_off_doublings;
	bool expects_answer;
	uint32_t silence_ms; /* since the last byte heard, or the first question after it */
	uint16_t last_id;
} policy;

void fulmine_link_start_afresh(void)
{
	policy.patience_doublings = 0;
	policy.back_off_doublings = 0;
}

void fulmine_link_session_ended(void)
{
	fulmine_link_heard(false);
	policy.last_id = 0;
}

void fulmine_link_session_opened(void)
{
	policy.expects_answer = false;
	policy.back_off_doublings = 0;
}

/* Up to half is taken off at random, so that a fleet does not return all at once. */
uint32_t fulmine_link_back_off_ms(uint32_t random)
{
	uint32_t half = BACK_OFF_MS / 2 << policy.back_off_doublings;

	policy.back_off_doublings += policy.back_off_doublings < BACK_OFF_DOUBLINGS;
	return half + random % half;
}

void fulmine_link_tick(uint32_t now_ms)
{
	uint32_t gap_ms = now_ms - policy.polled_at_ms;
	uint32_t longest_ms = fulmine_link_idle_ms();

	policy.silence_ms += gap_ms < longest_ms ? gap_ms : longest_ms;
	policy.polled_at_ms = now_ms;
}

uint32_t fulmine_link_idle_ms(void)
{
	return policy.expects_answer || policy.silence_ms >= PING_AFTER_MS
		       ? TICK_MS
		       : PING_AFTER_MS - policy.silence_ms;
}

void fulmine_link_expect_answer(void)
{
	if (!policy.expects_answer) {
		fulmine_link_heard(true);
	}
}

void fulmine_link_heard(bool expects_more)
{
	policy.expects_answer = expects_more;
	policy.silence_ms = 0;
}

bool fulmine_link_ping_is_due(void)
{
	return !policy.expects_answer && policy.silence_ms >= PING_AFTER_MS;
}

void fulmine_link_ping_returned(void)
{
	policy.patience_doublings -= policy.patience_doublings > 0;
}

bool fulmine_link_gives_up(void)
{
	if (!policy.expects_answer || policy.silence_ms < PATIENCE_MS
								  << policy.patience_doublings) {
		return false;
	}
	policy.patience_doublings += policy.patience_doublings < PATIENCE_DOUBLINGS;
	return true;
}

uint16_t fulmine_link_next_id(void)
{
	policy.last_id = policy.last_id % UINT16_MAX + 1;
	return policy.last_id;
}
