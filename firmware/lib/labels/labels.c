/* SPDX-License-Identifier: Apache-2.0 */

#include <fulmine/labels.h>

#include <errno.h>
#include <string.h>

#include <fulmine/uplink.h>

/* The payload is this header, and for each label an entry and its name. */
#define PAYLOAD_VERSION 1

struct header {
	uint8_t version;
	uint8_t labels;
	uint16_t reserved;
	uint32_t frame;
	uint32_t model_version;
};

struct entry {
	uint16_t index;
	uint16_t probability;
	uint16_t name_bytes;
};

int fulmine_labels_send(uint32_t frame, uint32_t model_version, const struct fulmine_nn_class *best,
			size_t count)
{
	const struct header header = {PAYLOAD_VERSION, (uint8_t)count, 0, frame, model_version};
	struct fulmine_piece pieces[1 + 2 * FULMINE_LABELS_MAX] = {{&header, sizeof(header)}};
	struct entry entries[FULMINE_LABELS_MAX];

	if (count < 1 || count > FULMINE_LABELS_MAX) {
		return -EINVAL;
	}
	for (size_t i = 0; i < count; i++) {
		const size_t length = strlen(best[i].name);

		entries[i] = (struct entry){best[i].index, best[i].probability, length};
		pieces[1 + 2 * i] = (struct fulmine_piece){&entries[i], sizeof(entries[i])};
		pieces[2 + 2 * i] = (struct fulmine_piece){best[i].name, length};
	}
	return fulmine_uplink_sendv(FULMINE_KIND_LABEL, pieces, 1 + 2 * count);
}
