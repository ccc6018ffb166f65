/* SPDX-License-Identifier: Apache-2.0 */

/* The start of the container in docs/reference/models.md. */

#ifndef FULMINE_MODEL_HEADER_H_
#define FULMINE_MODEL_HEADER_H_

#include <stdbool.h>
#include <stdint.h>

#define MODEL_MAGIC "FMDL"

struct entry {
	char type[4];
	uint32_t offset;
	uint32_t length;
};

struct header {
	char magic[4];
	uint32_t crc; /* of all that follows this field */
	uint16_t format;
	uint16_t kind;
	uint32_t size;
	uint32_t version;
	uint32_t sections;
	struct entry table[];
};

/** Sections follow the table in its order, and do not overlap. */
bool fulmine_model_table_fits(const struct header *header);

#endif /* FULMINE_MODEL_HEADER_H_ */
