/* SPDX-License-Identifier: Apache-2.0 */

#include "link.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include <fulmine/port/board.h>
#include <fulmine/port/transport.h>
#include <fulmine/settings.h>

#include "delivery.h"
#include "download.h"
#include "outbox.h"

#define MAX_DEVICE_NAME 32
#define MAX_TLS_KEY     252
#define DEFAULT_PORT    8883

#define COMMAND_VERSION    1
#define COMMAND_HEAD_BYTES 9u

_Static_assert(FULMINE_TRANSPORT_MAX_MESSAGE == sizeof(struct fulmine_frame_header) +
							FULMINE_DOWNLINK_MAX_PAYLOAD +
							FULMINE_FRAME_TAG_BYTES,
	       "a transport takes the longest downlink frame");

static const struct fulmine_uplink_config *application;
static struct fulmine_uplink_counters *counters;
static bool receipt_is_due;

static bool run_command(uint8_t kind, const uint8_t *body, size_t length)
{
	if (kind == FULMINE_KIND_OFFER) {
		return fulmine_download_offer(body, length);
	}
	if (kind == FULMINE_KIND_CHUNK) {
		return fulmine_download_chunk(body, length);
	}
	if (kind < FULMINE_KIND_FIRST_COMMAND || application->on_command == NULL) {
		return false;
	}
	/* The handler may wait for a thread that is about to send. */
	fulmine_transport_unlock();
	application->on_command(kind, body, length, application->context);
	fulmine_transport_lock();
	return true;
}

static bool take_command(uint8_t kind, const uint8_t *payload, size_t length)
{
	uint64_t counter;

	if (length < COMMAND_HEAD_BYTES || payload[0] != COMMAND_VERSION) {
		return false;
	}
	memcpy(&counter, payload + 1, sizeof(counter));

	bool gets_receipt = kind >= FULMINE_KIND_FIRST_COMMAND;

	if (counter <= fulmine_outbox_state()->command_counter) {
		/* The gateway has lost the receipt, unless that is still on its way. */
		receipt_is_due |= gets_receipt && fulmine_outbox_state()->frames == 0;
		return false;
	}
	fulmine_outbox_set_command_counter(counter);

	bool known = run_command(kind, payload + COMMAND_HEAD_BYTES, length - COMMAND_HEAD_BYTES);

	/* Only now, or it would take the room of the handler's answer. */
	receipt_is_due |= gets_receipt;
	return known;
}

bool fulmine_link_receipt_is_due(void)
{
	return receipt_is_due;
}

void fulmine_link_receipt_sent(void)
{
	receipt_is_due = false;
}

static bool take(uint8_t *message, size_t size)
{
	struct fulmine_frame_header header;
	const uint8_t *payload = fulmine_frame_open(message, size, &header);

	if (payload == NULL || header.kind < FULMINE_KIND_ACKNOWLEDGEMENT) {
		return false;
	}
	if (header.kind == FULMINE_KIND_ACKNOWLEDGEMENT) {
		return fulmine_delivery_acknowledge(payload, header.length);
	}
	return take_command(header.kind, payload, header.length);
}

static void received(uint8_t *message, size_t size)
{
	if (!take(message, size)) {
		counters->rejected++;
	}
}

static void connected(void)
{
	counters->connections++;
	fulmine_delivery_connected();
}

int fulmine_link_start(const char *device, const struct fulmine_uplink_config *config,
		       struct fulmine_uplink_counters *uplink_counters)
{
	static char up_topic[sizeof("fulmine//up") + MAX_DEVICE_NAME];
	static char down_topic[sizeof("fulmine//down") + MAX_DEVICE_NAME];
	static uint8_t key[MAX_TLS_KEY];
	static struct fulmine_transport_config transport;

	int key_length = fulmine_board_key(FULMINE_KEY_STORE_SLOT_TLS, key, sizeof(key));
	uint32_t port = fulmine_settings_number(FULMINE_SETTING_BROKER_PORT, DEFAULT_PORT);

	transport = (struct fulmine_transport_config){
		.client_id = device,
		.up_topic = up_topic,
		.down_topic = down_topic,
		.broker_address = fulmine_settings_text(FULMINE_SETTING_BROKER_ADDRESS, NULL),
		.broker_port = (uint16_t)port,
		.broker_name = fulmine_settings_text(FULMINE_SETTING_BROKER_NAME, NULL),
		.key = key,
		.key_length = (size_t)key_length,
		.connected = connected,
		.next = fulmine_delivery_next,
		.read = fulmine_delivery_read,
		.received = received,
	};
	transport.ca = fulmine_settings_bytes(FULMINE_SETTING_CA, &transport.ca_length);
	transport.certificate =
		fulmine_settings_bytes(FULMINE_SETTING_CERTIFICATE, &transport.certificate_length);
	if (device[0] == '\0' || key_length <= 0 || transport.broker_address == NULL ||
	    transport.broker_name == NULL || transport.ca == NULL ||
	    transport.certificate == NULL) {
		return -ENOENT;
	}
	if (strlen(device) > MAX_DEVICE_NAME || port > UINT16_MAX) {
		return -EINVAL;
	}
	snprintf(up_topic, sizeof(up_topic), "fulmine/%s/up", device);
	snprintf(down_topic, sizeof(down_topic), "fulmine/%s/down", device);
	application = config;
	counters = uplink_counters;
	return fulmine_transport_start(&transport);
}
