/* SPDX-License-Identifier: Apache-2.0 */

#include <fulmine/settings.h>

#include <string.h>

#include <fulmine/digest.h>
#include <fulmine/port/store.h>
#include <fulmine/regs/map.h>

#define VERSION 1

/* Little-endian, like every hart and host that runs this. */
struct header {
	char magic[4];
	uint16_t version;
	uint16_t reserved;
	uint32_t length; /* of the entries that follow */
	uint32_t crc;
};

/* Then the name, the value and a zero byte. */
struct entry {
	uint16_t name_length;
	uint16_t value_length;
};

static const uint8_t *find_entries(size_t *length)
{
	const uint8_t *partition = fulmine_store_flash(FULMINE_PARTITION_SETTINGS_OFFSET);
	const uint8_t *entries = partition + sizeof(struct header);
	struct header header;

	memcpy(&header, partition, sizeof(header));
	if (memcmp(header.magic, "FSET", sizeof(header.magic)) != 0 || header.version != VERSION ||
	    header.length > FULMINE_PARTITION_SETTINGS_SIZE - sizeof(header) ||
	    header.crc != fulmine_crc32(0, entries, header.length)) {
		header.length = 0;
	}
	*length = header.length;
	return entries;
}

const uint8_t *fulmine_settings_bytes(const char *name, size_t *length)
{
	size_t left;
	const uint8_t *at = find_entries(&left);
	struct entry entry;

	*length = 0;
	while (left >= sizeof(entry)) {
		memcpy(&entry, at, sizeof(entry));

		size_t size = sizeof(entry) + entry.name_length + entry.value_length + 1;

		if (size > left || at[size - 1] != 0) {
			break;
		}
		if (entry.name_length == strlen(name) &&
		    memcmp(at + sizeof(entry), name, entry.name_length) == 0) {
			*length = entry.value_length;
			return at + sizeof(entry) + entry.name_length;
		}
		at += size;
		left -= size;
	}
	return NULL;
}

const char *fulmine_settings_text(const char *name, const char *fallback)
{
	size_t length;
	const uint8_t *value = fulmine_settings_bytes(name, &length);

	return value != NULL ? (const char *)value : fallback;
}

uint32_t fulmine_settings_number(const char *name, uint32_t fallback)
{
	size_t length;
	const uint8_t *digits = fulmine_settings_bytes(name, &length);
	uint64_t number = 0;

	for (size_t i = 0; i < length; i++) {
		number = 10 * number + (uint8_t)(digits[i] - '0');
		if (digits[i] < '0' || digits[i] > '9' || number > UINT32_MAX) {
			return fallback;
		}
	}
	return length > 0 ? (uint32_t)number : fallback;
}
