/* SPDX-License-Identifier: Apache-2.0 */

/* The MQTT session's life: connect, publish, notice a dead broker, back off, connect again. */

#include <fulmine/port/transport.h>

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include <fulmine/port/link_policy.h>
#include <fulmine/uplink.h>
#include <lwip/def.h>
#include <lwip/sys.h>

#include "../sleep.h"
#include "mqtt.h"
#include "net.h"
#include "tls.h"

#define MAX_OWED_PUBACKS 16
#define OUT_BYTES        2048

enum phase {
	BACKING_OFF,
	HANDSHAKING,
	SUBSCRIBING,
	OPEN,
};

static const struct fulmine_transport_config *config; /* NULL unless started */

static struct {
	enum phase phase;
	uint32_t retry_at_ms;
	bool has_work; /* poll() can go on without news from the network */
	size_t message_length;
	size_t message_offset;
	size_t owed_count;
	uint16_t owed_pubacks[MAX_OWED_PUBACKS];
	size_t out_length;
	uint8_t out[OUT_BYTES];
	struct mqtt_reader reader;
} session;

static void end_session(uint32_t pause_ms)
{
	net_abort();
	memset(&session, 0, sizeof(session));
	fulmine_link_session_ended();
	session.retry_at_ms = sys_now() + pause_ms;
}

static void fail(const char *reason, int tls_error)
{
	uint32_t pause_ms = fulmine_link_back_off_ms(net_random());

	printf("uplink: %s", reason);
	if (tls_error != 0) {
		printf(" (-0x%04x)", (unsigned int)-tls_error);
	}
	printf("; next try in %u ms\n", (unsigned int)pause_ms);
	end_session(pause_ms);
}

static void fail_tls(int error)
{
	fail(tls_explain(error), error);
}

static void connect(void)
{
	int error = tls_begin();

	if (error != 0) {
		fail_tls(error);
		return;
	}
	net_connect();
	session.phase = HANDSHAKING;
	fulmine_link_expect_answer();
}

static void shake_hands(void)
{
	int progress = tls_handshake();

	if (progress < 0) {
		fail_tls(progress);
	} else if (progress == TLS_COMPUTING) {
		session.has_work = true;
		fulmine_link_heard(true);
	} else if (progress == TLS_OPEN) {
		uint8_t *end =
			mqtt_put_connect(session.out, config->client_id, FULMINE_LINK_KEEP_ALIVE_S);

		end = mqtt_put_subscribe(end, fulmine_link_next_id(), config->down_topic);
		session.out_length = end - session.out;
		fulmine_link_heard(true);
		session.phase = SUBSCRIBING;
	}
}

static void handle(const struct mqtt_packet *packet)
{
	if (packet->refused) {
		fail("the broker refused this node", 0);
	} else if (packet->type == MQTT_SUBACK && session.phase == SUBSCRIBING) {
		printf("uplink: connected to %s:%u as %s\n", config->broker_address,
		       config->broker_port, config->client_id);
		session.phase = OPEN;
		fulmine_link_session_opened();
		config->connected();
	} else if (packet->type == MQTT_PINGRESP) {
		fulmine_link_ping_returned();
	} else if (packet->type == MQTT_PUBLISH) {
		if (packet->id != 0) {
			session.owed_pubacks[session.owed_count++] = packet->id;
		}
		config->received(packet->message, packet->length);
	}
}

/* Returns whether it stopped early, for want of room to note another PUBACK. */
static bool receive(void)
{
	while (session.phase >= SUBSCRIBING && session.owed_count < MAX_OWED_PUBACKS) {
		struct mqtt_packet packet;
		size_t length;
		uint8_t *space = mqtt_reader_space(&session.reader, &length);
		int count = tls_read(space, length);

		if (count <= 0) {
			if (count < 0) {
				fail_tls(count);
			}
			return false;
		}
		fulmine_link_heard(session.phase != OPEN);
		switch (mqtt_reader_advance(&session.reader, count, &packet)) {
		case MQTT_COMPLETE:
			handle(&packet);
			break;
		case MQTT_MALFORMED:
			fail("the broker sent a malformed packet", 0);
			break;
		case MQTT_INCOMPLETE:
			break;
		}
	}
	return session.owed_count == MAX_OWED_PUBACKS;
}

/* What goes out between two messages: PUBACKs, then the next message's head or else a ping. */
static uint8_t *put_packets(uint8_t *end)
{
	for (size_t i = 0; i < session.owed_count; i++) {
		end = mqtt_put_puback(end, session.owed_pubacks[i]);
	}
	session.owed_count = 0;
	session.message_offset = 0;
	session.message_length = session.phase == OPEN ? config->next() : 0;
	if (session.message_length > 0) {
		end = mqtt_put_publish(end, fulmine_link_next_id(), config->up_topic,
				       session.message_length);
	} else if (fulmine_link_ping_is_due()) {
		end = mqtt_put_empty(end, MQTT_PINGREQ);
		fulmine_link_expect_answer();
	}
	return end;
}

static void fill_out(void)
{
	uint8_t *end = session.out;

	if (session.message_offset == session.message_length) {
		end = put_packets(end);
	}
	session.out_length = end - session.out;

	size_t piece = LWIP_MIN(session.message_length - session.message_offset,
				OUT_BYTES - session.out_length);

	if (piece > 0) {
		config->read(session.message_offset, end, piece);
		session.message_offset += piece;
		session.out_length += piece;
		fulmine_link_expect_answer();
	}
}

static void transmit(void)
{
	while (session.phase >= SUBSCRIBING) {
		if (session.out_length == 0) {
			fill_out();
		}
		if (session.out_length == 0) {
			return;
		}

		/* The buffer fits in one record, which is taken whole or not at all. */
		int count = tls_write(session.out, session.out_length);

		if (count < 0) {
			fail_tls(count);
		} else if (count == 0) {
			fulmine_link_expect_answer();
			return;
		}
		session.out_length = 0;
	}
}

void fulmine_transport_poll(void)
{
	uint32_t now_ms = sys_now();

	fulmine_link_tick(now_ms);
	session.has_work = false;

	net_poll();
	if (session.phase == BACKING_OFF && (int32_t)(now_ms - session.retry_at_ms) >= 0) {
		connect();
	}
	if (session.phase == HANDSHAKING) {
		shake_hands();
	}

	bool stopped_early = receive();

	transmit();
	session.has_work |= stopped_early && session.owed_count == 0;
	net_push();
	if (fulmine_link_gives_up()) {
		fail("the broker does not answer", 0);
	}
}

void fulmine_transport_wait(uint32_t timeout_ms)
{
	if (config == NULL) {
		baremetal_sleep(timeout_ms);
		return;
	}
	if (session.has_work) {
		return;
	}
	timeout_ms = LWIP_MIN(timeout_ms, LWIP_MIN(net_idle_ms(), fulmine_link_idle_ms()));
	if (session.phase == BACKING_OFF) {
		int32_t pause_ms = (int32_t)(session.retry_at_ms - sys_now());

		timeout_ms = LWIP_MIN(timeout_ms, (uint32_t)LWIP_MAX(pause_ms, 0));
	}
	baremetal_sleep(timeout_ms);
}

/* There is one thread, and it serves the uplink itself. */
void fulmine_transport_lock(void)
{
}

void fulmine_transport_unlock(void)
{
}

bool fulmine_transport_is_served_elsewhere(void)
{
	return false;
}

void fulmine_transport_wake(void)
{
}

static void serve_and_wait(void)
{
	fulmine_transport_wait(fulmine_uplink_serve());
}

int fulmine_transport_start(const struct fulmine_transport_config *new_config)
{
	if (strlen(new_config->client_id) > MQTT_MAX_TEXT ||
	    strlen(new_config->up_topic) > MQTT_MAX_TEXT ||
	    strlen(new_config->down_topic) > MQTT_MAX_TEXT) {
		return -EINVAL;
	}

	int error = net_start(new_config->broker_address, new_config->broker_port);

	if (error != 0) {
		return error;
	}
	error = tls_start(new_config);
	if (error != 0) {
		tls_stop();
		return error;
	}
	config = new_config;
	fulmine_transport_restart();
	baremetal_set_network(serve_and_wait);
	return 0;
}

void fulmine_transport_restart(void)
{
	/* tls_begin() reseeds before each handshake. */
	fulmine_link_start_afresh();
	end_session(0);
}

void fulmine_transport_stop(void)
{
	if (session.phase == OPEN && session.out_length == 0 &&
	    session.message_offset == session.message_length) {
		tls_write(session.out, mqtt_put_empty(session.out, MQTT_DISCONNECT) - session.out);
		tls_close();
		net_close();
	}
	end_session(0);
	tls_stop();
	baremetal_set_network(NULL);
	config = NULL;
}

const char *fulmine_transport_os(void)
{
	return "baremetal";
}

uint64_t fulmine_transport_now_us(void)
{
	return baremetal_now_us();
}
