/* SPDX-License-Identifier: Apache-2.0 */

/* Written without printf, which may be built without 64-bit numbers. */

#include "status.h"

#include <fulmine/port/board.h>
#include <fulmine/port/transport.h>

#define VERSION  1
#define MAX_TEXT 32

struct writer {
	char *at;
	char *end;
};

static void put_character(struct writer *out, char character)
{
	if (out->at < out->end) {
		*out->at++ = character;
	}
}

static void put(struct writer *out, const char *json)
{
	while (*json != '\0') {
		put_character(out, *json++);
	}
}

/* Whatever would need an escape, or might be a part of a character, becomes a question mark. */
static void put_text(struct writer *out, const char *key, const char *text)
{
	put(out, key);
	put_character(out, '"');
	for (int i = 0; text != NULL && text[i] != '\0' && i < MAX_TEXT; i++) {
		bool plain = text[i] >= ' ' && text[i] <= '~' && text[i] != '"' && text[i] != '\\';

		put_character(out, plain ? text[i] : '?');
	}
	put_character(out, '"');
}

static void put_number(struct writer *out, const char *key, uint64_t number)
{
	char digits[21] = {0};
	char *first = digits + sizeof(digits) - 1;

	do {
		*--first = (char)('0' + number % 10);
		number /= 10;
	} while (number > 0);
	put(out, key);
	put(out, first);
}

static void put_stream(struct writer *out, const char *key, uint64_t stream)
{
	char digits[17] = {0};

	for (int i = 15; i >= 0; i--, stream >>= 4) {
		digits[i] = "0123456789abcdef"[stream & 15];
	}
	put_text(out, key, digits);
}

size_t fulmine_status_format(char payload[FULMINE_STATUS_MAX_BYTES],
			     const struct fulmine_uplink_config *config,
			     const struct fulmine_outbox_state *previous)
{
	const struct fulmine_outbox_state *outbox = fulmine_outbox_state();
	struct writer out = {.at = payload, .end = payload + FULMINE_STATUS_MAX_BYTES};

	put_character(&out, VERSION);
	put_text(&out, "{\"os\":", fulmine_transport_os());
	put_text(&out, ",\"emulator\":", fulmine_board_emulator());
	put_text(&out, ",\"name\":", config->name);
	put_text(&out, ",\"version\":", config->version);
	put(&out, fulmine_board_full_speed() ? ",\"full_speed\":true" : ",\"full_speed\":false");
	if (previous->stream_frames > 0) {
		put_stream(&out, ",\"previous_stream\":", previous->stream);
	} else {
		put(&out, ",\"previous_stream\":null");
	}
	put_number(&out, ",\"previous_frames\":", previous->stream_frames);
	put_number(&out, ",\"previous_us\":", previous->stream_us);
	put_number(&out, ",\"lost\":", outbox->lost);
	put_number(&out, ",\"pending\":", outbox->frames);
	put_number(&out, ",\"command_counter\":", outbox->command_counter);
	put_number(&out, ",\"max_downlink\":", FULMINE_DOWNLINK_MAX_PAYLOAD);
	put_character(&out, '}');
	return (size_t)(out.at - payload);
}
