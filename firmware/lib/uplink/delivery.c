/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The oldest frames of the outbox form a window, and only those are in flight. Acknowledgements
 * may come in any order; the window moves on when its first frame has one. If that takes too long,
 * or the session is new, every frame in the window that lacks one goes out again.
 */

#include "delivery.h"

#include <string.h>

#include "outbox.h"

/* Enough to cover a gateway's batch and commit; the bytes bound the work that a resend repeats. */
#define WINDOW_FRAMES 64u
#define WINDOW_BYTES  (512u * 1024)

#define RESEND_MIN_MS 5000u
#define RESEND_MAX_MS 40000u

/*
 * A frame whose tag is wrong under this node's key was damaged in FRAM or sealed before a change
 * of keys. The gateway may still take it, so it is given up only after this many time-outs: a few
 * if the gateway acknowledges later frames, and some ten minutes' worth if it is silent.
 */
#define TRIES_IF_OVERTAKEN 2
#define TRIES_IF_SILENT    18

struct flight {
	uint64_t stream;
	uint64_t sequence;
	uint32_t size;
	bool transmitted;
	bool acknowledged;
};

struct acknowledged_range {
	uint64_t stream;
	uint64_t first;
	uint64_t count;
};

static struct {
	struct flight flights[WINDOW_FRAMES];
	uint32_t count;
	uint32_t cursor; /* the first frame that has not gone out in this round */
	bool reading;    /* the transport is still reading the frame before the cursor */
	uint32_t waited_ms;
	uint32_t timeouts; /* since the window last moved */
	uint64_t delivered_stream;
} window;

static struct fulmine_uplink_counters *counters;

void fulmine_delivery_start(struct fulmine_uplink_counters *uplink_counters)
{
	counters = uplink_counters;
	memset(&window, 0, sizeof(window));
}

static uint32_t bytes_before(uint32_t index)
{
	uint32_t bytes = 0;

	for (uint32_t i = 0; i < index; i++) {
		bytes += window.flights[i].size;
	}
	return bytes;
}

/* Takes the outbox's next frame into the window, if there is one and it has room. */
static bool admit(void)
{
	const struct fulmine_outbox_state *outbox = fulmine_outbox_state();
	uint32_t offset = bytes_before(window.count);
	struct fulmine_frame_header header;

	if (window.count == outbox->frames || window.count == WINDOW_FRAMES ||
	    offset >= WINDOW_BYTES) {
		return false;
	}
	fulmine_outbox_read(offset, &header, sizeof(header));

	uint32_t size = fulmine_frame_size(header.length);
	uint32_t left = outbox->used - offset;
	bool is_last = window.count + 1 == outbox->frames;

	if (!fulmine_frame_header_is_valid(&header) || (is_last ? size != left : size >= left)) {
		/* Something else wrote to FRAM, and the later frames cannot be found. */
		counters->lost += outbox->frames - window.count;
		fulmine_outbox_truncate(window.count, offset);
		return false;
	}
	window.flights[window.count++] =
		(struct flight){.stream = header.stream, .sequence = header.sequence, .size = size};
	return true;
}

static void remove_first(uint32_t frames, bool lost)
{
	fulmine_outbox_remove(frames, bytes_before(frames), lost);
	*(lost ? &counters->lost : &counters->acknowledged) += frames;
	window.count -= frames;
	window.cursor -= frames < window.cursor ? frames : window.cursor;
	memmove(window.flights, window.flights + frames, window.count * sizeof(struct flight));
	window.waited_ms = 0;
	window.timeouts = 0;
}

static void remove_acknowledged(void)
{
	/* The bytes of a frame that is being read must not be reused yet. */
	uint32_t limit = window.reading ? window.cursor - 1 : window.count;
	uint32_t frames = 0;

	while (frames < limit && window.flights[frames].acknowledged) {
		frames++;
	}
	if (frames > 0) {
		window.delivered_stream = window.flights[frames - 1].stream;
		remove_first(frames, false);
	}
}

bool fulmine_delivery_has_reached(uint64_t stream)
{
	return counters->acknowledged > 0 && window.delivered_stream == stream;
}

void fulmine_delivery_connected(void)
{
	window.reading = false;
	window.cursor = 0;
	window.waited_ms = 0;
}

size_t fulmine_delivery_next(void)
{
	window.reading = false;
	remove_acknowledged();
	while (window.cursor < window.count && window.flights[window.cursor].acknowledged) {
		window.cursor++;
	}
	if (window.cursor == window.count && !admit()) {
		return 0;
	}

	struct flight *flight = &window.flights[window.cursor++];

	counters->resent += flight->transmitted;
	flight->transmitted = true;
	window.reading = true;
	return flight->size;
}

void fulmine_delivery_read(size_t offset, uint8_t *piece, size_t length)
{
	fulmine_outbox_read(bytes_before(window.cursor - 1) + (uint32_t)offset, piece, length);
}

bool fulmine_delivery_acknowledge(const uint8_t *payload, size_t length)
{
	struct acknowledged_range range;

	if (length % sizeof(range) != 0) {
		return false;
	}
	for (size_t offset = 0; offset < length; offset += sizeof(range)) {
		memcpy(&range, payload + offset, sizeof(range));
		for (uint32_t i = 0; i < window.count; i++) {
			struct flight *flight = &window.flights[i];

			flight->acknowledged |= flight->stream == range.stream &&
						flight->sequence >= range.first &&
						flight->sequence - range.first < range.count;
		}
	}
	remove_acknowledged();
	return true;
}

static bool is_overtaken(void)
{
	for (uint32_t i = 1; i < window.count; i++) {
		if (window.flights[i].acknowledged) {
			return true;
		}
	}
	return false;
}

/* A gateway that answers may take the frames behind the window, so those get their turn. */
static void give_up_foreign_frames(bool also_untried)
{
	while (window.count > 0 || (also_untried && admit())) {
		const struct flight *first = &window.flights[0];

		if (!first->acknowledged &&
		    fulmine_frame_is_authentic(fulmine_outbox_read, first->size)) {
			return;
		}
		remove_first(1, !first->acknowledged);
	}
}

bool fulmine_delivery_tick(uint32_t elapsed_ms)
{
	uint32_t timeout_ms =
		window.timeouts < 3 ? RESEND_MIN_MS << window.timeouts : RESEND_MAX_MS;

	if (window.cursor == 0) {
		return false;
	}
	window.waited_ms += window.waited_ms < timeout_ms ? elapsed_ms : 0;
	if (window.waited_ms < timeout_ms || window.reading) {
		return false;
	}
	window.cursor = 0;
	window.waited_ms = 0;

	bool overtaken = is_overtaken();

	if (++window.timeouts >= (overtaken ? TRIES_IF_OVERTAKEN : TRIES_IF_SILENT)) {
		give_up_foreign_frames(!overtaken);
	}
	return true;
}
