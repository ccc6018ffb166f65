/* SPDX-License-Identifier: Apache-2.0 */

#include "mqtt.h"

#include <string.h>

#define FLAG_QOS_1     0x02u
#define FLAG_QOS_2     0x04u
#define LENGTH_MORE    0x80u
#define PROTOCOL_3_1_1 4
#define CLEAN_SESSION  0x02u

static uint8_t *put_head(uint8_t *out, enum mqtt_type type, uint8_t flags, size_t length)
{
	*out++ = (uint8_t)(type << 4 | flags);
	for (; length >= LENGTH_MORE; length >>= 7) {
		*out++ = (uint8_t)(length | LENGTH_MORE);
	}
	*out++ = (uint8_t)length;
	return out;
}

static uint8_t *put_number(uint8_t *out, uint16_t number)
{
	*out++ = (uint8_t)(number >> 8);
	*out++ = (uint8_t)number;
	return out;
}

static uint8_t *put_text(uint8_t *out, const char *text)
{
	size_t length = strlen(text);

	out = put_number(out, (uint16_t)length);
	memcpy(out, text, length);
	return out + length;
}

uint8_t *mqtt_put_connect(uint8_t *out, const char *client_id, uint16_t keep_alive_s)
{
	out = put_head(out, MQTT_CONNECT, 0, 12 + strlen(client_id));
	out = put_text(out, "MQTT");
	*out++ = PROTOCOL_3_1_1;
	*out++ = CLEAN_SESSION;
	out = put_number(out, keep_alive_s);
	return put_text(out, client_id);
}

uint8_t *mqtt_put_subscribe(uint8_t *out, uint16_t id, const char *topic)
{
	out = put_head(out, MQTT_SUBSCRIBE, FLAG_QOS_1, 5 + strlen(topic));
	out = put_number(out, id);
	out = put_text(out, topic);
	*out++ = 1; /* QoS */
	return out;
}

uint8_t *mqtt_put_puback(uint8_t *out, uint16_t id)
{
	return put_number(put_head(out, MQTT_PUBACK, 0, 2), id);
}

uint8_t *mqtt_put_empty(uint8_t *out, enum mqtt_type type)
{
	return put_head(out, type, 0, 0);
}

uint8_t *mqtt_put_publish(uint8_t *out, uint16_t id, const char *topic, size_t length)
{
	out = put_head(out, MQTT_PUBLISH, FLAG_QOS_1, 4 + strlen(topic) + length);
	out = put_text(out, topic);
	return put_number(out, id);
}

uint8_t *mqtt_reader_space(struct mqtt_reader *reader, size_t *length)
{
	if (!reader->in_body) {
		*length = 1;
		return reader->head + reader->head_bytes;
	}

	bool kept = reader->body_bytes < sizeof(reader->body);
	size_t room = kept ? sizeof(reader->body) - reader->body_bytes : sizeof(reader->overflow);
	size_t missing = reader->body_length - reader->body_bytes;

	*length = missing < room ? missing : room;
	return kept ? reader->body + reader->body_bytes : reader->overflow;
}

static uint16_t get_number(const uint8_t bytes[2])
{
	return (uint16_t)(bytes[0] << 8 | bytes[1]);
}

static enum mqtt_result parse_publish(struct mqtt_reader *reader, struct mqtt_packet *packet)
{
	bool has_id = reader->head[0] & FLAG_QOS_1;

	if (reader->body_length < 2 || (reader->head[0] & FLAG_QOS_2)) {
		return MQTT_MALFORMED;
	}

	size_t topic_length = get_number(reader->body);
	size_t start = 2 + topic_length + (has_id ? 2 : 0);

	if (topic_length > MQTT_MAX_TEXT || start > reader->body_length) {
		return MQTT_MALFORMED;
	}
	packet->id = has_id ? get_number(reader->body + start - 2) : 0;
	if (reader->body_length - start <= FULMINE_TRANSPORT_MAX_MESSAGE) {
		packet->message = reader->body + start;
		packet->length = reader->body_length - start;
	}
	return MQTT_COMPLETE;
}

static enum mqtt_result parse(struct mqtt_reader *reader, struct mqtt_packet *packet)
{
	uint32_t expected_length;

	*packet = (struct mqtt_packet){.type = reader->head[0] >> 4};
	switch (packet->type) {
	case MQTT_PUBLISH:
		return parse_publish(reader, packet);
	case MQTT_CONNACK:
		expected_length = 2;
		packet->refused = reader->body[1] != 0;
		break;
	case MQTT_SUBACK:
		expected_length = 3;
		packet->refused = reader->body[2] > 1;
		break;
	case MQTT_PUBACK:
		expected_length = 2;
		break;
	case MQTT_PINGRESP:
		expected_length = 0;
		break;
	default:
		return MQTT_MALFORMED;
	}
	return reader->body_length == expected_length ? MQTT_COMPLETE : MQTT_MALFORMED;
}

enum mqtt_result mqtt_reader_advance(struct mqtt_reader *reader, size_t count,
				     struct mqtt_packet *packet)
{
	if (reader->in_body) {
		reader->body_bytes += (uint32_t)count;
	} else if (reader->head_bytes++ == 0) {
		reader->body_length = 0;
		reader->body_bytes = 0;
	} else {
		uint8_t digit = reader->head[reader->head_bytes - 1];

		reader->body_length |= (digit & ~LENGTH_MORE) << 7 * (reader->head_bytes - 2);
		reader->in_body = !(digit & LENGTH_MORE);
		if (!reader->in_body && reader->head_bytes == sizeof(reader->head)) {
			reader->head_bytes = 0;
			return MQTT_MALFORMED;
		}
	}
	if (!reader->in_body || reader->body_bytes < reader->body_length) {
		return MQTT_INCOMPLETE;
	}
	reader->in_body = false;
	reader->head_bytes = 0;
	return parse(reader, packet);
}
