/* SPDX-License-Identifier: Apache-2.0 */

/* A payload of a version byte and one flat JSON object. printf may lack 64-bit numbers. */

#ifndef FULMINE_UPLINK_JSON_H_
#define FULMINE_UPLINK_JSON_H_

#include <stddef.h>
#include <stdint.h>

#define FULMINE_JSON_MAX_BYTES 512u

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

/** A string of 16 hex digits. */
void fulmine_json_id(struct fulmine_json *json, const char *key, uint64_t id);

void fulmine_json_end(struct fulmine_json *json);

#endif /* FULMINE_UPLINK_JSON_H_ */
