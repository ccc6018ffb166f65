/* SPDX-License-Identifier: Apache-2.0 */

#include "json.h"

#include <stdbool.h>

#define MAX_TEXT 32

static void put_character(struct fulmine_json *json, char character)
{
	if (json->length < sizeof(json->bytes)) {
		json->bytes[json->length++] = character;
	}
}

static void put(struct fulmine_json *json, const char *text)
{
	while (*text != '\0') {
		put_character(json, *text++);
	}
}

void fulmine_json_begin(struct fulmine_json *json, uint8_t version)
{
	json->bytes[0] = (char)version;
	json->bytes[1] = '{';
	json->length = 2;
}

void fulmine_json_literal(struct fulmine_json *json, const char *key, const char *value)
{
	put(json, json->bytes[json->length - 1] == '{' ? "\"" : ",\"");
	put(json, key);
	put(json, "\":");
	put(json, value);
}

void fulmine_json_text(struct fulmine_json *json, const char *key, const char *text)
{
	fulmine_json_literal(json, key, "\"");
	for (int i = 0; text != NULL && i < MAX_TEXT && text[i] != '\0'; i++) {
		bool plain = text[i] >= ' ' && text[i] <= '~' && text[i] != '"' && text[i] != '\\';

		put_character(json, plain ? text[i] : '?');
	}
	put_character(json, '"');
}

void fulmine_json_number(struct fulmine_json *json, const char *key, uint64_t number)
{
	char digits[21] = {0};
	char *first = digits + sizeof(digits) - 1;

	do {
		*--first = (char)('0' + number % 10);
		number /= 10;
	} while (number > 0);
	fulmine_json_literal(json, key, first);
}

void fulmine_json_decimal(struct fulmine_json *json, const char *key, uint64_t thousandths)
{
	unsigned int fraction = (unsigned int)(thousandths % 1000);

	fulmine_json_number(json, key, thousandths / 1000);
	put_character(json, '.');
	for (unsigned int unit = 100; unit > 0; unit /= 10) {
		put_character(json, (char)('0' + fraction / unit % 10));
	}
}

void fulmine_json_nest(struct fulmine_json *json, const char *key)
{
	fulmine_json_literal(json, key, "{");
}

void fulmine_json_id(struct fulmine_json *json, const char *key, uint64_t id)
{
	char digits[17] = {0};

	for (int i = 15; i >= 0; i--, id >>= 4) {
		digits[i] = "0123456789abcdef"[id & 15];
	}
	fulmine_json_text(json, key, digits);
}

void fulmine_json_end(struct fulmine_json *json)
{
	put_character(json, '}');
}
