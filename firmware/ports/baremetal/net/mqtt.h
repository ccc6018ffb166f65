/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The packets of MQTT 3.1.1 that a node needs, with no input or output of its own. lwIP's client
 * will not do: it holds each message in RAM whole, and none above 65,535 bytes.
 */

#ifndef MQTT_H_
#define MQTT_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <fulmine/port/transport.h>

/** The longest client id or topic. */
#define MQTT_MAX_TEXT 64
/** The most that any of the functions below writes. */
#define MQTT_MAX_HEAD (MQTT_MAX_TEXT + 16)

enum mqtt_type {
	MQTT_CONNECT = 1,
	MQTT_CONNACK = 2,
	MQTT_PUBLISH = 3,
	MQTT_PUBACK = 4,
	MQTT_SUBSCRIBE = 8,
	MQTT_SUBACK = 9,
	MQTT_PINGREQ = 12,
	MQTT_PINGRESP = 13,
	MQTT_DISCONNECT = 14,
};

/* Each writes a packet at `out` and returns its end. Sessions are clean, and all is QoS 1. */
uint8_t *mqtt_put_connect(uint8_t *out, const char *client_id, uint16_t keep_alive_s);
uint8_t *mqtt_put_subscribe(uint8_t *out, uint16_t id, const char *topic);
uint8_t *mqtt_put_puback(uint8_t *out, uint16_t id);
uint8_t *mqtt_put_empty(uint8_t *out, enum mqtt_type type);
/** Only the part before the message's @p length bytes. */
uint8_t *mqtt_put_publish(uint8_t *out, uint16_t id, const char *topic, size_t length);

/** Gathers one incoming packet. Starts as zeros. */
struct mqtt_reader {
	uint8_t head[5];
	uint8_t head_bytes;
	bool in_body;
	uint32_t body_length;
	uint32_t body_bytes;
	/* Of a longer packet the start is kept, and the rest goes through `overflow`. */
	uint8_t body[MQTT_MAX_HEAD + FULMINE_TRANSPORT_MAX_MESSAGE];
	uint8_t overflow[64];
};

struct mqtt_packet {
	enum mqtt_type type;
	bool refused;     /**< CONNACK and SUBACK */
	uint16_t id;      /**< PUBLISH: to acknowledge, unless 0 */
	uint8_t *message; /**< PUBLISH: in the reader; NULL if too long */
	size_t length;
};

enum mqtt_result {
	MQTT_INCOMPLETE,
	MQTT_COMPLETE,
	MQTT_MALFORMED,
};

/** Where the next bytes from the broker belong, and how many at most. */
uint8_t *mqtt_reader_space(struct mqtt_reader *reader, size_t *length);

/** Accounts for @p count bytes, at least 1, put there. Fills @p packet when it is complete. */
enum mqtt_result mqtt_reader_advance(struct mqtt_reader *reader, size_t count,
				     struct mqtt_packet *packet);

#endif /* MQTT_H_ */
