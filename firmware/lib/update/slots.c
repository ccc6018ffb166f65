/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The models partition as two halves. The newest model whose checksum holds is the one in use, so
 * the last byte of a download is what switches, and a power cut leaves one model or the other.
 */

#include <errno.h>
#include <string.h>

#include <fulmine/port/store.h>
#include <fulmine/regs/map.h>

#include "target.h"

#define FIRST_HALF  FULMINE_PARTITION_MODELS_OFFSET
#define HALF_BYTES  (FULMINE_PARTITION_MODELS_SIZE / 2)
#define SECOND_HALF (FIRST_HALF + HALF_BYTES)

/* The start of the container in docs/models.md. */
struct head {
	char magic[4];
	uint32_t crc;
	uint16_t format;
	uint16_t kind;
	uint32_t size;
	uint32_t version;
};

static struct {
	bool known;
	int error;
	uint32_t offset;
	struct fulmine_model model;
} running;

static const struct fulmine_model *running_model(void)
{
	struct fulmine_model second;

	if (running.known) {
		return &running.model;
	}
	running.known = true;
	running.offset = FIRST_HALF;
	running.error = fulmine_model_open(&running.model, fulmine_store_flash(FIRST_HALF),
					   FULMINE_PARTITION_MODELS_SIZE);
	if (running.model.size <= HALF_BYTES &&
	    fulmine_model_open(&second, fulmine_store_flash(SECOND_HALF), HALF_BYTES) == 0 &&
	    (running.error != 0 || second.version > running.model.version)) {
		running.error = 0;
		running.offset = SECOND_HALF;
		running.model = second;
	}
	return &running.model;
}

int fulmine_update_open_model(struct fulmine_model *model)
{
	*model = *running_model();
	return running.error;
}

static uint32_t running_version(void)
{
	return running_model()->version;
}

static uint32_t spare_offset(void)
{
	running_model();
	return running.offset == FIRST_HALF ? SECOND_HALF : FIRST_HALF;
}

static enum fulmine_refusal check_size(uint32_t size)
{
	if (size < FULMINE_UPDATE_HEAD_BYTES) {
		return FULMINE_REFUSED_NOT_A_MODEL;
	}
	return size > HALF_BYTES || running_model()->size > HALF_BYTES ? FULMINE_REFUSED_TOO_LARGE
								       : FULMINE_ACCEPTED;
}

static enum fulmine_refusal check_head(const uint8_t bytes[FULMINE_UPDATE_HEAD_BYTES],
				       uint32_t *version)
{
	uint16_t running_kind = running_model()->kind;
	struct head head;

	memcpy(&head, bytes, sizeof(head));
	if (memcmp(head.magic, "FMDL", sizeof(head.magic)) != 0) {
		return FULMINE_REFUSED_NOT_A_MODEL;
	}
	*version = head.version;
	return running_kind == 0 || head.kind == running_kind ? FULMINE_ACCEPTED
							      : FULMINE_REFUSED_WRONG_KIND;
}

static enum fulmine_refusal install(uint32_t size)
{
	struct fulmine_model model;

	switch (fulmine_model_open(&model, fulmine_store_flash(spare_offset()), size)) {
	case 0:
		return FULMINE_ACCEPTED;
	case -ENOTSUP:
		return FULMINE_REFUSED_NOT_A_MODEL;
	default:
		return FULMINE_REFUSED_DAMAGED;
	}
}

static enum fulmine_refusal explain_failure(void)
{
	return FULMINE_REFUSED_DAMAGED;
}

const struct fulmine_update_target fulmine_update_model = {
	.running_version = running_version,
	.spare_offset = spare_offset,
	.check_size = check_size,
	.check_head = check_head,
	.install = install,
	.explain_failure = explain_failure,
};
