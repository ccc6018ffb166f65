/* SPDX-License-Identifier: Apache-2.0 */

#include "listener.h"

#include <errno.h>
#include <string.h>

#include <fulmine/port/sensor.h>
#include <fulmine/region.h>

/* The network was trained on seconds whose word is loudest about here. */
#define MIDDLE 4
/* An utterance is the loudest block within this many to either side. */
#define REACH 4
/* It has this many times the power of the second's quietest block, and at least this power. */
#define CONTRAST  4
#define MIN_POWER 64
/* A power needs only every few samples, and a load from L2 is dear. */
#define STRIDE 8

static uint32_t power_of(const int16_t *block)
{
	const int32_t count = LISTENER_BLOCK / STRIDE;
	uint64_t squares = 0;
	int32_t sum = 0;

	for (int t = 0; t < LISTENER_BLOCK; t += STRIDE) {
		sum += block[t];
		squares += (uint32_t)(block[t] * block[t]);
	}
	return (uint32_t)((squares - (uint64_t)((int64_t)sum * sum / count)) / count);
}

static bool has_utterance(const uint32_t powers[LISTENER_BLOCKS], int at)
{
	bool stands_out = false;

	for (int i = 0; i < LISTENER_BLOCKS; i++) {
		/* Of equal blocks, the first counts. */
		const bool louder = i < at ? powers[i] >= powers[at] : powers[i] > powers[at];

		if (louder && i >= at - REACH && i <= at + REACH) {
			return false;
		}
		stands_out |= powers[i] < powers[at] / CONTRAST;
	}
	return stands_out && powers[at] >= MIN_POWER;
}

/* Silence fills up the input's last block, and its first second. */
static int read_block(struct listener *listener)
{
	int16_t *block = &listener->ring[listener->oldest];
	uint64_t first = listener->end;
	const int got = listener->ended ? 0 : fulmine_sensor_read(block, LISTENER_BLOCK, &first);

	if (got < 0) {
		return got;
	}
	listener->ended = got < LISTENER_BLOCK;
	if (got == 0 && listener->filled >= LISTENER_BLOCKS) {
		return 0;
	}
	memset(&block[got], 0, (LISTENER_BLOCK - got) * sizeof(*block));
	listener->oldest = (listener->oldest + LISTENER_BLOCK) % FULMINE_MFCC_SAMPLES;
	listener->end = (got > 0 ? first : listener->end) + LISTENER_BLOCK;
	listener->filled += listener->filled <= LISTENER_BLOCKS;
	listener->heard = false;
	FULMINE_REGION("listen") {
		memmove(listener->powers, &listener->powers[1],
			sizeof(listener->powers) - sizeof(listener->powers[0]));
		listener->powers[LISTENER_BLOCKS - 1] = power_of(block);
	}
	return 0;
}

int listener_wait(struct listener *listener)
{
	while (!listener->ended || listener->filled < LISTENER_BLOCKS) {
		const int error = read_block(listener);

		if (error != 0) {
			return error;
		}
		if (listener->filled < LISTENER_BLOCKS || listener->heard) {
			continue;
		}

		/* The blocks at either end of the input never come to lie in the middle. */
		const int first = listener->filled == LISTENER_BLOCKS ? 0 : MIDDLE;
		const int last = listener->ended ? LISTENER_BLOCKS - 1 : MIDDLE;

		for (int at = first; at <= last; at++) {
			if (has_utterance(listener->powers, at)) {
				listener->heard = true;
				return 0;
			}
		}
	}
	return -ENODATA;
}
