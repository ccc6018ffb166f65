/* SPDX-License-Identifier: Apache-2.0 */

/* The MQTT session's life on Zephyr's library: connect, publish, notice a dead broker, back off. */

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include <zephyr/kernel.h>
#include <zephyr/net/mqtt.h>
#include <zephyr/net/net_if.h>
#include <zephyr/random/random.h>

#include <fulmine/port/link_policy.h>

#include "socket.h"
#include "thread.h"

/* A packet without its payload; the longest is CONNECT or a PUBLISH header. */
#define HEADER_SIZE 128

/* No result of mqtt_connect(). */
#define CONNECTING 1

enum phase {
	STOPPED,
	BACKING_OFF,
	/* In these two the connecting thread has the client. A handshake cannot be cancelled. */
	HANDSHAKING,
	STOPPING,
	SUBSCRIBING,
	OPEN,
};

static const struct fulmine_transport_config *config;
static struct mqtt_client client;

static struct {
	enum phase phase;
	k_timepoint_t retry_at;
	/* Why the session must end, as noted inside the library's callback. */
	const char *fault;
} session;

static struct {
	bool arriving;
	uint16_t id;
	size_t length;
	size_t offset;
	uint8_t bytes[FULMINE_TRANSPORT_MAX_MESSAGE];
} message;

/* Zephyr's TLS handshake blocks, so it has a thread of its own and the uplink goes on. */
static K_THREAD_STACK_DEFINE(handshake_stack, CONFIG_FULMINE_UPLINK_STACK_SIZE);
static struct k_thread fulmine_handshake;
static atomic_t connect_result;

static void connect_in_background(void *unused1, void *unused2, void *unused3)
{
	atomic_set(&connect_result, mqtt_connect(&client));
	fulmine_transport_wake();
}

static void end_session(uint32_t pause_ms)
{
	if (session.phase == HANDSHAKING || session.phase == STOPPING) {
		k_thread_join(&fulmine_handshake, K_FOREVER);
	}
	if (session.phase >= HANDSHAKING) {
		mqtt_abort(&client);
	}
	memset(&session, 0, sizeof(session));
	fulmine_link_session_ended();
	message.arriving = false;
	session.phase = BACKING_OFF;
	session.retry_at = sys_timepoint_calc(K_MSEC(pause_ms));
}

static void fail(const char *reason, int error)
{
	uint32_t pause_ms = fulmine_link_back_off_ms(sys_rand32_get());

	printf("uplink: %s", reason);
	if (error != 0) {
		printf(" (error %d)", error);
	}
	printf("; next try in %u ms\n", (unsigned int)pause_ms);
	end_session(pause_ms);
}

static struct mqtt_utf8 utf8(const char *text)
{
	return (struct mqtt_utf8){.utf8 = (const uint8_t *)text, .size = strlen(text)};
}

static int subscribe(void)
{
	struct mqtt_topic topic = {utf8(config->down_topic), MQTT_QOS_1_AT_LEAST_ONCE};
	const struct mqtt_subscription_list list = {
		.list = &topic,
		.list_count = 1,
		.message_id = fulmine_link_next_id(),
	};

	return mqtt_subscribe(&client, &list);
}

static void handle_event(struct mqtt_client *unused, const struct mqtt_evt *event)
{
	switch (event->type) {
	case MQTT_EVT_CONNACK:
		if (event->result != 0 || subscribe() != 0) {
			session.fault = "the broker refused this node";
		}
		break;
	case MQTT_EVT_SUBACK:
		if (event->param.suback.return_codes.len != 1 ||
		    event->param.suback.return_codes.data[0] == MQTT_SUBACK_FAILURE) {
			session.fault = "the broker refused the subscription";
		} else if (session.phase == SUBSCRIBING) {
			printf("uplink: connected to %s:%u as %s\n", config->broker_address,
			       config->broker_port, config->client_id);
			session.phase = OPEN;
			fulmine_link_session_opened();
			config->connected();
		}
		break;
	case MQTT_EVT_PUBLISH:
		message.arriving = true;
		message.id = event->param.publish.message.topic.qos == MQTT_QOS_0_AT_MOST_ONCE
				     ? 0
				     : event->param.publish.message_id;
		message.length = event->param.publish.message.payload.len;
		message.offset = 0;
		break;
	case MQTT_EVT_PINGRESP:
		fulmine_link_ping_returned();
		break;
	default:
		break;
	}
}

static void start_handshake(void)
{
	static uint8_t rx_header[HEADER_SIZE];
	static uint8_t tx_header[HEADER_SIZE];

	mqtt_client_init(&client);
	client.client_id = utf8(config->client_id);
	client.protocol_version = MQTT_VERSION_3_1_1;
	client.clean_session = true;
	client.keepalive = FULMINE_LINK_KEEP_ALIVE_S;
	client.evt_cb = handle_event;
	client.transport.type = MQTT_TRANSPORT_CUSTOM;
	client.rx_buf = rx_header;
	client.rx_buf_size = sizeof(rx_header);
	client.tx_buf = tx_header;
	client.tx_buf_size = sizeof(tx_header);
	session.phase = HANDSHAKING;
	atomic_set(&connect_result, CONNECTING);
	k_thread_create(&fulmine_handshake, handshake_stack, K_THREAD_STACK_SIZEOF(handshake_stack),
			connect_in_background, NULL, NULL, NULL,
			CONFIG_FULMINE_UPLINK_THREAD_PRIORITY, 0, K_NO_WAIT);
	k_thread_name_set(&fulmine_handshake, "fulmine_handshake");
}

static void follow_handshake(void)
{
	int result = atomic_get(&connect_result);

	if (result == CONNECTING) {
		return;
	}
	k_thread_join(&fulmine_handshake, K_FOREVER);
	if (result == -ECONNABORTED) {
		/* Zephyr's sockets do not pass on which it was. */
		fail("TLS failed: this node was refused, or the broker's certificate is "
		     "for another name or not from this node's CA",
		     0);
		return;
	}
	if (result != 0) {
		fail("cannot reach the broker", result);
		return;
	}
	session.phase = SUBSCRIBING;
	fulmine_link_expect_answer();
}

/* A message that is too long is read to its end all the same, over and over into the buffer. */
static int receive_payload(void)
{
	bool fits = message.length <= sizeof(message.bytes);

	while (message.offset < message.length) {
		size_t at = fits ? message.offset : 0;
		int count = mqtt_read_publish_payload(&client, message.bytes + at,
						      sizeof(message.bytes) - at);

		if (count <= 0) {
			return count == -EAGAIN ? 0 : count;
		}
		message.offset += count;
	}
	const struct mqtt_puback_param puback = {.message_id = message.id};

	message.arriving = false;
	config->received(fits ? message.bytes : NULL, fits ? message.length : 0);
	return message.id != 0 ? mqtt_publish_qos1_ack(&client, &puback) : 0;
}

static int receive(void)
{
	while (fulmine_socket_has_room() && session.fault == NULL) {
		uint32_t before = fulmine_socket_received();
		int error = message.arriving ? receive_payload() : mqtt_input(&client);

		if (error != 0 || fulmine_socket_received() == before) {
			return error;
		}
		fulmine_link_heard(session.phase != OPEN);
	}
	return 0;
}

static int publish(size_t length)
{
	/* The socket layer pulls the payload, and takes only its length from here. */
	const struct mqtt_publish_param param = {
		.message.topic = {utf8(config->up_topic), MQTT_QOS_1_AT_LEAST_ONCE},
		.message.payload.len = length,
		.message_id = fulmine_link_next_id(),
	};

	return mqtt_publish(&client, &param);
}

static int transmit(void)
{
	int error;

	while ((error = fulmine_socket_flush()) == 0 && session.phase == OPEN) {
		size_t length = config->next();

		if (length > 0) {
			error = publish(length);
		} else if (fulmine_link_ping_is_due()) {
			error = mqtt_ping(&client);
		} else {
			break;
		}
		if (error != 0) {
			break;
		}
		fulmine_link_expect_answer();
	}
	if (error == -EAGAIN) {
		fulmine_link_expect_answer();
		return 0;
	}
	return error;
}

static void exchange(void)
{
	int error = receive();

	if (error == 0 && session.fault == NULL) {
		error = transmit();
	}
	if (error != 0 || session.fault != NULL) {
		fail(session.fault != NULL ? session.fault : "the connection was lost", error);
	} else if (fulmine_link_gives_up()) {
		fail("the broker does not answer", 0);
	}
}

void fulmine_transport_poll(void)
{
	fulmine_link_tick(k_uptime_get_32());
	if (session.phase == BACKING_OFF && sys_timepoint_expired(session.retry_at)) {
		start_handshake();
	}
	if (session.phase == HANDSHAKING) {
		follow_handshake();
	}
	if (session.phase >= SUBSCRIBING) {
		exchange();
	}
}

static void finish_stopping(void)
{
	end_session(0);
	session.phase = STOPPED;
	fulmine_socket_unconfigure();
}

int fulmine_session_watch(struct zsock_pollfd *watched, uint32_t due_ms)
{
	if (session.phase == STOPPING && atomic_get(&connect_result) != CONNECTING) {
		finish_stopping();
	}
	switch (session.phase) {
	case STOPPED:
	case STOPPING:
		return SYS_FOREVER_MS;
	case BACKING_OFF:
		return MIN(due_ms,
			   k_ticks_to_ms_ceil32(sys_timepoint_timeout(session.retry_at).ticks));
	case HANDSHAKING:
		return due_ms;
	default:
		*watched = fulmine_socket_events();
		return MIN(due_ms, fulmine_link_idle_ms());
	}
}

static void start_afresh(void)
{
	fulmine_link_start_afresh();
	end_session(0);
}

int fulmine_transport_start(const struct fulmine_transport_config *new_config)
{
	if (net_if_get_default() == NULL || fulmine_thread_start() != 0) {
		return -EIO;
	}
	/* The settings are those of the last start, so its handshake will do. */
	if (session.phase == STOPPING) {
		session.phase = HANDSHAKING;
		return 0;
	}
	int error = fulmine_socket_configure(new_config);

	if (error == 0) {
		config = new_config;
		start_afresh();
	}
	return error;
}

/*
 * Zephyr's TLS sockets cannot be closed without an encrypted alert. With the interface down, the
 * alert never leaves and a handshake fails at once. The application's own connections end too,
 * but a restored node has lost their other ends anyway.
 *
 * There is nothing to reseed: TLS draws straight from the entropy device.
 */
void fulmine_transport_restart(void)
{
	struct net_if *iface = net_if_get_default();

	if (session.phase < HANDSHAKING) {
		return;
	}
	fulmine_thread_recall();
	net_if_carrier_off(iface);
	start_afresh();
	net_if_carrier_on(iface);
}

void fulmine_transport_stop(void)
{
	fulmine_thread_recall();
	if (session.phase == HANDSHAKING) {
		session.phase = STOPPING;
		return;
	}
	if (session.phase == OPEN) {
		mqtt_disconnect(&client, NULL);
	}
	finish_stopping();
}

const char *fulmine_transport_os(void)
{
	return "zephyr";
}

uint64_t fulmine_transport_now_us(void)
{
	return k_cyc_to_us_floor64(k_cycle_get_64());
}
