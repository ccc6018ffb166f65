/* SPDX-License-Identifier: Apache-2.0 */

#include <fulmine/model.h>

#include <errno.h>
#include <stdbool.h>
#include <string.h>

#define FORMAT       1
#define ALIGNMENT    16
#define MAX_SECTIONS 1024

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

/* zlib's CRC-32, four bits at a time. */
static uint32_t checksum(const uint8_t *bytes, size_t length)
{
	static const uint32_t table[16] = {
		0x00000000, 0x1db71064, 0x3b6e20c8, 0x26d930ac, 0x76dc4190, 0x6b6b51f4,
		0x4db26158, 0x5005713c, 0xedb88320, 0xf00f9344, 0xd6d6a3e8, 0xcb61b38c,
		0x9b64c2b0, 0x86d3d2d4, 0xa00ae278, 0xbdbdf21c,
	};
	uint32_t crc = UINT32_MAX;

	for (size_t i = 0; i < length; i++) {
		crc ^= bytes[i];
		crc = (crc >> 4) ^ table[crc & 15];
		crc = (crc >> 4) ^ table[crc & 15];
	}
	return ~crc;
}

/* Sections follow the table in its order, and do not overlap. */
static bool table_fits(const struct header *header)
{
	uint32_t end = (uint32_t)(sizeof(*header) + header->sections * sizeof(struct entry));

	if (header->sections > MAX_SECTIONS || end > header->size) {
		return false;
	}
	for (uint32_t i = 0; i < header->sections; i++) {
		const struct entry *entry = &header->table[i];

		if (entry->offset % ALIGNMENT != 0 || entry->offset < end ||
		    entry->offset > header->size || entry->length > header->size - entry->offset) {
			return false;
		}
		end = entry->offset + entry->length;
	}
	return true;
}

int fulmine_model_open(struct fulmine_model *model, const void *bytes, size_t capacity)
{
	const struct header *header = bytes;
	const size_t sealed = offsetof(struct header, format);

	*model = (struct fulmine_model){0};
	if (capacity < sizeof(*header) || memcmp(header->magic, "FMDL", 4) != 0) {
		return -ENOENT;
	}
	if (header->format != FORMAT) {
		return -ENOTSUP;
	}
	if (header->size > capacity || !table_fits(header) ||
	    checksum((const uint8_t *)bytes + sealed, header->size - sealed) != header->crc) {
		return -EBADMSG;
	}
	*model = (struct fulmine_model){
		.bytes = bytes,
		.size = header->size,
		.sections = header->sections,
		.version = header->version,
		.kind = header->kind,
	};
	return 0;
}

const void *fulmine_model_section(const struct fulmine_model *model, const char *type,
				  uint32_t index, size_t *length)
{
	const struct header *header = (const void *)model->bytes;

	for (uint32_t i = 0; i < model->sections; i++) {
		const struct entry *entry = &header->table[i];

		if (memcmp(entry->type, type, sizeof(entry->type)) == 0 && index-- == 0) {
			*length = entry->length;
			return model->bytes + entry->offset;
		}
	}
	*length = 0;
	return NULL;
}
