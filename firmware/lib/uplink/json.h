/* SPDX-License-Identifier: Apache-2.0 */

/* A payload of a version byte and one JSON object. printf may lack 64-bit numbers. */

#ifndef FULMINE_UPLINK_JSON_H_
#define FULMINE_UPLINK_JSON_H_

#include <stddef.h>
#include <stdint.h>

#define FULMINE_JSON_MAX_BYTES 1024u

struct fulmine_json {
	size_t length;
	char bytes[FULMINE_JSON_MAX_BYTES];
};

void fulmine_json_begin(struct fulmine_json *json, uint8_t version);

/** A value that is JSON already, such as `null`. */
void fulmine_json_literal(struct fulmine_json *json, const char *key, const char *value);

/** Up to 32 characters; NULL has none. Any that is not plain ASCII becomes a question mark. */
void fulmine_json_text(struct fulmine_json *json, const char *key, const char *text);

void fulmine_json_number(struct fulmine_json *json, const char *key, uint64_t number);

/** @p thousandths as a number with three decimals. */
void fulmine_json_decimal(struct fulmine_json *json, const char *key, uint64_t thousandths);

/** An object within the object, up to its own fulmine_json_end(). */
void fulmine_json_nest(struct fulmine_json *json, const char *key);

/** A string of 16 hex digits. */
void fulmine_json_id(struct fulmine_json *json, const char *key, uint64_t id);

void fulmine_json_end(struct fulmine_json *json);

#endif /* FULMINE_UPLINK_JSON_H_ */
