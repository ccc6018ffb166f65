/* SPDX-License-Identifier: Apache-2.0 */

/* The public calls: numbering frames, status frames, and waiting. */

#include <fulmine/uplink.h>

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include <fulmine/port/board.h>
#include <fulmine/port/store.h>
#include <fulmine/port/transport.h>
#include <fulmine/region.h>
#include <fulmine/settings.h>

#include "delivery.h"
#include "download.h"
#include "link.h"
#include "outbox.h"
#include "status.h"

#define STATUS_PERIOD_US     60000000u
#define STATUS_AFTER_LOSS_US 1000000u

/* The sleep while an answer is due. A longer gap was the application's, not the gateway's. */
#define TICK_MS 500u

/* More room than any outbox has, for a wait that only its time-out ends. */
#define ALL_THE_TIME UINT32_MAX

static struct {
	struct fulmine_uplink_config config;
	struct fulmine_uplink_counters counters;
	struct fulmine_uplink_counters told; /* to the board */
	bool open;
	bool has_keys;
	bool provisioned;
	bool full_speed;
	bool serving;
	uint64_t now_us;
	uint64_t served_ms;
} uplink;

static struct {
	uint64_t id;
	uint64_t next_sequence;
	uint64_t began_us;
	uint64_t status_due_us;
	bool announced; /* sequence 0, which is kept for a status frame, is in the outbox */
	bool losing;    /* the last frame found no room */
	struct fulmine_outbox_state previous;
} stream;

static void begin_stream(uint64_t id)
{
	stream.id = id;
	stream.next_sequence = 1;
	stream.began_us = uplink.now_us;
	stream.announced = false;
	stream.previous = *fulmine_outbox_state();
}

/*
 * Fixes the time and the stream of the frames that follow. The time is read first: if a snapshot
 * is taken after this, the original and the copy then seal the same bytes under one identity.
 */
static void follow_stream(void)
{
	uplink.now_us = fulmine_transport_now_us();

	uint64_t id = fulmine_board_stream();

	if (id != stream.id) {
		begin_stream(id);
		if (uplink.provisioned) {
			fulmine_transport_restart();
		}
	}
}

static struct fulmine_uplink_counters read_counters(void)
{
	struct fulmine_uplink_counters counters = uplink.counters;

	counters.pending = fulmine_outbox_state()->frames;
	return counters;
}

/* At each change, as a run may be stopped at any time. */
static void tell_board(void)
{
	struct fulmine_uplink_counters now = read_counters();

	if (now.sent != uplink.told.sent || now.lost != uplink.told.lost ||
	    now.pending != uplink.told.pending) {
		fulmine_board_count_frames(now.sent - uplink.told.sent, now.lost - uplink.told.lost,
					   now.pending);
		uplink.told = now;
	}
}

/* Not at once, or an outbox that stays nearly full would fill up with status frames. */
static void report_loss_soon(void)
{
	if (stream.status_due_us > uplink.now_us + STATUS_AFTER_LOSS_US) {
		stream.status_due_us = uplink.now_us + STATUS_AFTER_LOSS_US;
	}
}

static struct fulmine_frame_header header_of(uint8_t kind, uint64_t sequence, size_t length)
{
	return (struct fulmine_frame_header){
		.kind = kind,
		.length = (uint32_t)length,
		.stream = stream.id,
		.sequence = sequence,
		.time_us = uplink.now_us - stream.began_us,
	};
}

static int keep(const struct fulmine_frame_header *header, const struct fulmine_piece *pieces)
{
	int error = fulmine_frame_seal(*header, pieces, fulmine_outbox_stage);

	if (error != 0) {
		return error;
	}
	FULMINE_REGION("outbox") {
		fulmine_outbox_add(header);
	}
	uplink.counters.sent++;
	stream.next_sequence += header->sequence > 0;
	tell_board();
	return 0;
}

static int lose(const struct fulmine_frame_header *header)
{
	fulmine_outbox_skip(header);
	uplink.counters.lost++;
	stream.next_sequence++;
	stream.losing = true;
	tell_board();
	return -ENOSPC;
}

static void discard(uint32_t offset, const void *data, size_t length)
{
	(void)offset;
	(void)data;
	(void)length;
}

static bool has_room_for_report(void)
{
	return fulmine_outbox_room() >= fulmine_frame_size(FULMINE_JSON_MAX_BYTES);
}

static bool keep_report(uint8_t kind, uint64_t sequence, const struct fulmine_json *json)
{
	struct fulmine_frame_header header = header_of(kind, sequence, json->length);

	return keep(&header, &(struct fulmine_piece){json->bytes, json->length}) == 0;
}

/* The uplink's own frames are never lost: each stays due until there is room. */
static void send_due_reports(void)
{
	/* Not on the stack, of which an application may have little to spare. */
	static struct fulmine_json json;
	bool status_due = !stream.announced || fulmine_link_receipt_is_due() ||
			  (!uplink.full_speed && uplink.now_us >= stream.status_due_us);

	/* The outbox is to become empty, and only a gateway that stays silent needs a frame. */
	if (fulmine_outbox_is_oversize() && !fulmine_delivery_is_unanswered()) {
		return;
	}
	/* Without a frame under the present keys, nothing would show that old ones are refused. */
	if (!stream.announced && fulmine_delivery_is_unanswered()) {
		fulmine_delivery_make_room(fulmine_frame_size(FULMINE_JSON_MAX_BYTES));
	}
	if (status_due && has_room_for_report()) {
		fulmine_status_format(&json, &uplink.config, &stream.previous);
		if (keep_report(FULMINE_KIND_STATUS, stream.announced ? stream.next_sequence : 0,
				&json)) {
			stream.announced = true;
			fulmine_link_receipt_sent();
			stream.status_due_us = uplink.now_us + STATUS_PERIOD_US;
		}
	}
	if (fulmine_download_report_is_due() && has_room_for_report()) {
		fulmine_download_format_report(&json);
		if (keep_report(FULMINE_KIND_UPDATE, stream.next_sequence, &json)) {
			fulmine_download_reported();
		}
	}
}

/* How long nothing will be due, if nothing arrives. */
static uint32_t idle_ms(void)
{
	if (fulmine_outbox_state()->frames > 0 || !stream.announced ||
	    fulmine_link_receipt_is_due() || fulmine_download_report_is_due() ||
	    fulmine_download_is_timed()) {
		return TICK_MS;
	}
	if (uplink.full_speed) {
		return STATUS_PERIOD_US / 1000;
	}
	return stream.status_due_us > uplink.now_us
		       ? (uint32_t)(stream.status_due_us - uplink.now_us + 999) / 1000
		       : TICK_MS;
}

uint32_t fulmine_uplink_serve(void)
{
	if (fulmine_transport_is_served_elsewhere()) {
		fulmine_transport_wake();
		return TICK_MS;
	}
	if (!uplink.provisioned || uplink.serving) {
		return TICK_MS;
	}
	uplink.serving = true;
	fulmine_region_begin("network");
	follow_stream();

	uint32_t lost = uplink.counters.lost;

	fulmine_transport_poll();

	uint64_t elapsed_ms = uplink.now_us / 1000 - uplink.served_ms;
	uint32_t sent = uplink.counters.sent;
	bool busy = fulmine_delivery_tick(elapsed_ms < TICK_MS ? (uint32_t)elapsed_ms : TICK_MS);

	uplink.served_ms += elapsed_ms;
	if (uplink.counters.lost != lost) {
		report_loss_soon();
	}
	tell_board();
	busy |= fulmine_download_step(uplink.now_us, fulmine_delivery_has_reached(stream.id));
	follow_stream();
	send_due_reports();
	fulmine_region_end();
	uplink.serving = false;
	return busy || uplink.counters.sent != sent ? 0 : idle_ms();
}

/* After a wait: serves the network unless another thread does, and returns how long to sleep. */
static uint32_t take_turn(void)
{
	return fulmine_transport_is_served_elsewhere() ? FULMINE_UPLINK_FOREVER
						       : fulmine_uplink_serve();
}

/* Has the network served until the outbox has so much room or the time is over, and says which. */
static bool await_room(uint32_t bytes, uint32_t timeout_ms)
{
	uint64_t deadline_us = fulmine_transport_now_us() + timeout_ms * UINT64_C(1000);

	if (!fulmine_transport_is_served_elsewhere()) {
		/* A command's handler would wait for itself. */
		if (uplink.serving) {
			return false;
		}
	} else if (uplink.provisioned && !uplink.serving) {
		/* However short the time, what is due gets done. */
		fulmine_transport_wake();
		fulmine_transport_wait(timeout_ms > 0 ? timeout_ms : TICK_MS);
	}
	for (;;) {
		uint32_t sleep_ms = take_turn();
		uint64_t now_us = fulmine_transport_now_us();

		/* Another thread may have closed it meanwhile. */
		if (!uplink.provisioned && bytes != ALL_THE_TIME) {
			return false;
		}
		if (uplink.provisioned && fulmine_outbox_room() >= bytes) {
			return true;
		}
		if (timeout_ms != FULMINE_UPLINK_FOREVER) {
			if (now_us >= deadline_us) {
				return false;
			}

			uint64_t left_ms = (deadline_us - now_us + 999) / 1000;

			sleep_ms = left_ms < sleep_ms ? (uint32_t)left_ms : sleep_ms;
		}
		fulmine_transport_wait(sleep_ms);
	}
}

/* The application may use the FRAM past its outbox as soon as it has the uplink. */
static void vacate_fram(void)
{
	if (uplink.provisioned && fulmine_outbox_is_oversize()) {
		printf("uplink: the outbox shrinks once its %u frames are delivered\n",
		       (unsigned int)fulmine_outbox_state()->frames);
	}
	for (uint32_t sleep_ms = 0; uplink.provisioned && fulmine_outbox_is_oversize();) {
		fulmine_transport_wait(sleep_ms);
		sleep_ms = take_turn();
	}
}

static int open_uplink(const struct fulmine_uplink_config *config)
{
	uint32_t fram_bytes = fulmine_store_fram_size();
	uint32_t outbox_bytes =
		config != NULL && config->outbox_bytes > 0 ? config->outbox_bytes : fram_bytes;

	if (uplink.open || outbox_bytes < FULMINE_OUTBOX_MIN_BYTES || outbox_bytes > fram_bytes) {
		return -EINVAL;
	}

	const char *device = fulmine_settings_text(FULMINE_SETTING_DEVICE, "");

	uplink.config = config != NULL ? *config : (struct fulmine_uplink_config){0};
	uplink.counters = (struct fulmine_uplink_counters){0};
	uplink.told = (struct fulmine_uplink_counters){.pending = UINT32_MAX};
	uplink.full_speed = fulmine_board_full_speed();
	uplink.has_keys = fulmine_frame_load_keys(device);

	int error = -ENOENT;

	FULMINE_REGION("network") {
		if (uplink.has_keys) {
			error = fulmine_link_start(device, &uplink.config, &uplink.counters);
		}
	}
	if (error != 0 && error != -ENOENT && error != -EINVAL) {
		return error;
	}
	uplink.open = true;
	uplink.provisioned = error == 0;
	if (uplink.provisioned) {
		uplink.counters.lost = fulmine_outbox_open(device, outbox_bytes);
		FULMINE_REGION("network") {
			fulmine_delivery_start(&uplink.counters);
		}
		tell_board();
		fulmine_download_start();
	} else {
		printf("uplink: not provisioned (%s keys or settings), so frames are discarded\n",
		       error == -ENOENT ? "missing" : "unusable");
	}
	/* After close() the stream may be the same, and its numbers must not be used again. */
	follow_stream();
	fulmine_transport_wake();
	vacate_fram();
	if (uplink.provisioned) {
		send_due_reports();
		fulmine_transport_wake();
	}
	return 0;
}

int fulmine_uplink_init(const struct fulmine_uplink_config *config)
{
	fulmine_transport_lock();

	int error = open_uplink(config);

	fulmine_transport_unlock();
	return error;
}

bool fulmine_uplink_provisioned(void)
{
	return uplink.provisioned;
}

int fulmine_uplink_send(uint8_t kind, const void *payload, size_t length)
{
	return fulmine_uplink_sendv(kind, &(struct fulmine_piece){payload, length}, 1);
}

static int send_to_outbox(uint8_t kind, const struct fulmine_piece *pieces, size_t length)
{
	uint32_t size = fulmine_frame_size((uint32_t)length);

	if (size > fulmine_outbox_capacity()) {
		return -EMSGSIZE;
	}
	follow_stream();
	send_due_reports();
	if (fulmine_outbox_room() < size) {
		await_room(size, uplink.full_speed ? FULMINE_UPLINK_FOREVER : 0);
		if (!uplink.provisioned) {
			return -EINVAL;
		}
		follow_stream();
	}
	/* One of the two must go, and the new frame is the one that the gateway is sure to take. */
	if (fulmine_outbox_room() < size) {
		fulmine_delivery_make_room(size);
		stream.losing = true;
	}

	struct fulmine_frame_header header = header_of(kind, stream.next_sequence, length);
	int error = fulmine_outbox_room() >= size ? keep(&header, pieces) : lose(&header);

	if (error == 0 && stream.losing) {
		stream.losing = false;
		report_loss_soon();
	}
	fulmine_uplink_serve();
	return error;
}

static int send_pieces(uint8_t kind, const struct fulmine_piece *pieces, size_t count)
{
	size_t length = 0;

	if (!uplink.open || kind >= FULMINE_KIND_ACKNOWLEDGEMENT) {
		return -EINVAL;
	}
	for (size_t i = 0; i < count; i++) {
		if (pieces[i].length > FULMINE_UPLINK_MAX_PAYLOAD - length) {
			return -EMSGSIZE;
		}
		length += pieces[i].length;
	}
	if (uplink.provisioned) {
		return send_to_outbox(kind, pieces, length);
	}
	return uplink.has_keys ? fulmine_frame_seal(header_of(kind, 0, length), pieces, discard)
			       : 0;
}

int fulmine_uplink_sendv(uint8_t kind, const struct fulmine_piece *pieces, size_t count)
{
	fulmine_transport_lock();

	int error = send_pieces(kind, pieces, count);

	fulmine_transport_unlock();
	return error;
}

void fulmine_uplink_poll(uint32_t duration_ms)
{
	fulmine_transport_lock();
	await_room(ALL_THE_TIME, duration_ms);
	fulmine_transport_unlock();
}

int fulmine_uplink_flush(uint32_t timeout_ms)
{
	fulmine_transport_lock();

	bool is_empty = !uplink.provisioned || await_room(fulmine_outbox_capacity(), timeout_ms) ||
			fulmine_outbox_state()->frames == 0;

	fulmine_transport_unlock();
	return is_empty ? 0 : -ETIMEDOUT;
}

int fulmine_uplink_close(uint32_t timeout_ms)
{
	int result = fulmine_uplink_flush(timeout_ms);

	fulmine_transport_lock();
	/* A command's handler is running, and its session must outlast it. */
	while (uplink.serving && fulmine_transport_is_served_elsewhere()) {
		fulmine_transport_wait(FULMINE_UPLINK_FOREVER);
	}
	if (uplink.provisioned) {
		struct fulmine_uplink_counters counters = read_counters();

		FULMINE_REGION("network") {
			/* A restored node must not say goodbye under the original's TLS keys. */
			follow_stream();
			fulmine_transport_stop();
		}
		printf("uplink: sent=%u acknowledged=%u pending=%u lost=%u resent=%u rejected=%u "
		       "connections=%u\n",
		       (unsigned int)counters.sent, (unsigned int)counters.acknowledged,
		       (unsigned int)counters.pending, (unsigned int)counters.lost,
		       (unsigned int)counters.resent, (unsigned int)counters.rejected,
		       (unsigned int)counters.connections);
	}
	uplink.open = false;
	uplink.provisioned = false;
	fulmine_transport_unlock();
	return result;
}

struct fulmine_uplink_counters fulmine_uplink_get_counters(void)
{
	fulmine_transport_lock();

	struct fulmine_uplink_counters counters = read_counters();

	fulmine_transport_unlock();
	return counters;
}
