/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Flash always changes before the record of it in FRAM does, and each step can be repeated, so a
 * power cut at worst repeats one. What runs after a reset is judged by its version alone.
 */

#include "download.h"

#include <stdio.h>
#include <string.h>

#include <fulmine/digest.h>
#include <fulmine/port/boot.h>
#include <fulmine/port/store.h>

#include "../update/seal.h"
#include "../update/target.h"
#include "outbox.h"

#define REPORT_VERSION 1
#define BLOCK          FULMINE_STORE_FLASH_BLOCK

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

#define CHUNK_REPORT 0x01u

/* About 10 ms of hashing, so that sensors are served meanwhile. */
#define HASH_STEP_BYTES 16384u

/* How long the reset waits for the gateway to hear of it. The outbox keeps what it did not. */
#define RESET_GRACE_US 3000000u

/* Ends the trial of an application that feeds the watchdog but never reaches the gateway. */
#define LONGEST_TRIAL_US (UINT64_C(2000) * FULMINE_BOOT_TRIAL_MS)

/* As an offer names its target. */
enum {
	IMAGE = 1,
	MODEL
};

/* Kept in FRAM, so only ever append. */
enum phase {
	IDLE,
	RECEIVING,
	VERIFYING,
	INSTALLING,
	TESTING,
	INSTALLED,
	REVERTED,
	REFUSED,
};

static const char *const phase_names[] = {
	"idle",    "receiving", "verifying", "installing",
	"testing", "installed", "reverted",  "refused",
};

static const char *const refusal_names[] = {
	"",           "unknown-target", "no-bootloader", "too-large", "not-an-image", "not-a-model",
	"wrong-kind", "not-newer",      "damaged",       "signature", "flash",        "cannot-seal",
};

struct __attribute__((packed)) offer {
	uint64_t id;
	uint8_t target;
	uint32_t size;
	uint8_t sha256[FULMINE_SHA256_BYTES];
};

struct __attribute__((packed)) chunk {
	uint64_t id;
	uint32_t offset;
	uint8_t flags;
};

static struct {
	struct offer offer;
	uint8_t phase;
	uint8_t refusal;
	uint32_t received;
	uint32_t version; /* 0 until the first chunk, and then above the running one */
} update;

_Static_assert(sizeof(update) <= FULMINE_OUTBOX_UPDATE_BYTES, "the outbox keeps it");

static struct {
	bool report_due;
	uint64_t reset_at_us;
	struct fulmine_sha256 hash;
} work;

static bool is_image(void)
{
	return update.offer.target == IMAGE;
}

static struct fulmine_update_state target(void)
{
	return is_image() ? fulmine_update_image_state() : fulmine_update_model_state();
}

/* `head` is the file's start, or NULL if that is in flash already. */
static bool is_network(const uint8_t *head)
{
	return !is_image() &&
	       fulmine_seal_applies(head != NULL ? head : fulmine_store_flash(target().offset));
}

static void enter(enum phase phase, enum fulmine_refusal refusal)
{
	update.phase = (uint8_t)phase;
	update.refusal = (uint8_t)refusal;
	fulmine_outbox_set_update(&update, sizeof(update));
	fulmine_sha256_start(&work.hash);
	work.report_due = true;
	printf("update: %s %s%s%s\n", is_image() ? "image" : "model", phase_names[phase],
	       refusal != FULMINE_ACCEPTED ? ": " : "", refusal_names[refusal]);
}

/* A model that is whole would otherwise be taken at the next reset. */
static void discard_download(void)
{
	if (update.version != 0) {
		fulmine_store_flash_erase(target().offset, BLOCK);
	}
}

static void refuse(enum fulmine_refusal refusal)
{
	discard_download();
	enter(REFUSED, refusal);
}

static enum fulmine_refusal check_offer(void)
{
	struct fulmine_update_state spare = target();

	if (!is_image() && update.offer.target != MODEL) {
		return FULMINE_REFUSED_UNKNOWN_TARGET;
	}
	if (spare.refusal != FULMINE_ACCEPTED) {
		return spare.refusal;
	}
	if (update.offer.size < FULMINE_UPDATE_HEAD_BYTES) {
		return is_image() ? FULMINE_REFUSED_NOT_AN_IMAGE : FULMINE_REFUSED_NOT_A_MODEL;
	}
	return update.offer.size > spare.bytes ? FULMINE_REFUSED_TOO_LARGE : FULMINE_ACCEPTED;
}

/* A later release, since reverted, may have left a record that means nothing to this one. */
static bool is_understood(void)
{
	return update.phase < COUNT(phase_names) && update.refusal < COUNT(refusal_names) &&
	       update.received <= update.offer.size;
}

/* The flash may have been programmed anew since, and its spare room be in use now. */
static void resume(void)
{
	enum fulmine_refusal refusal = check_offer();

	if (refusal == FULMINE_ACCEPTED && update.version != 0 &&
	    update.version < target().running_version) {
		refusal = FULMINE_REFUSED_NOT_NEWER;
	}
	if (refusal == FULMINE_ACCEPTED && is_network(NULL) &&
	    fulmine_seal_was_skipped(target().offset, update.offer.size, update.received)) {
		update.phase = RECEIVING;
		update.received = 0;
	}
	/* The last block may be half written, and is erased when its first byte comes again. */
	update.received -= update.phase == RECEIVING ? update.received % BLOCK : 0;
	enter(refusal == FULMINE_ACCEPTED ? update.phase : REFUSED, refusal);
}

void fulmine_download_start(void)
{
	memset(&work, 0, sizeof(work));
	memcpy(&update, fulmine_outbox_state()->update, sizeof(update));
	if (!is_understood()) {
		memset(&update, 0, sizeof(update));
	}
	if (update.phase == IDLE || update.phase >= INSTALLED) {
		return;
	}
	if (update.version != 0 && update.version == target().running_version) {
		update.received = update.offer.size;
		enter(fulmine_update_on_trial() ? TESTING : INSTALLED, FULMINE_ACCEPTED);
	} else if (update.phase >= INSTALLING) {
		enum fulmine_refusal refusal = target().failure;

		enter(refusal == FULMINE_ACCEPTED ? REVERTED : REFUSED, refusal);
	} else {
		resume();
	}
}

bool fulmine_download_offer(const uint8_t *body, size_t length)
{
	struct offer offer;

	if (length != sizeof(offer)) {
		return false;
	}
	memcpy(&offer, body, sizeof(offer));
	if (offer.id == update.offer.id) {
		work.report_due = update.phase != IDLE;
		return true;
	}
	/* The spare slot holds the way back, or is about to. The gateway offers again. */
	if (update.phase == INSTALLING || update.phase == TESTING || fulmine_update_on_trial()) {
		return true;
	}
	if (update.phase == RECEIVING || update.phase == VERIFYING) {
		discard_download();
	}
	memset(&update, 0, sizeof(update));
	update.offer = offer;

	enum fulmine_refusal refusal = check_offer();

	enter(refusal == FULMINE_ACCEPTED ? RECEIVING : REFUSED, refusal);
	return true;
}

static enum fulmine_refusal check_head(const uint8_t *head)
{
	uint32_t version;
	enum fulmine_refusal refusal = is_image() ? fulmine_update_check_image(head, &version)
						  : fulmine_update_check_model(head, &version);

	if (refusal != FULMINE_ACCEPTED) {
		return refusal;
	}
	if (version <= target().running_version) {
		return FULMINE_REFUSED_NOT_NEWER;
	}
	update.version = version;
	fulmine_outbox_set_update(&update, sizeof(update));
	return FULMINE_ACCEPTED;
}

static enum fulmine_refusal write_chunk(const uint8_t *data, uint32_t length)
{
	uint32_t base = target().offset;
	uint32_t start = base + update.received;
	uint32_t erased_end = (start + BLOCK - 1) / BLOCK * BLOCK;
	bool enters_block = start + length > erased_end;

	/* A chunk is shorter than a block, so it enters one at most. */
	if (enters_block && fulmine_store_flash_erase(erased_end, BLOCK) != 0) {
		return FULMINE_REFUSED_FLASH;
	}
	if (is_network(update.received == 0 ? data : NULL)) {
		enum fulmine_refusal refusal =
			fulmine_seal_write(base, update.offer.size, update.received, data, length);

		if (refusal != FULMINE_ACCEPTED) {
			return refusal;
		}
	} else if (fulmine_store_flash_write(start, data, length) != 0) {
		return FULMINE_REFUSED_FLASH;
	}
	update.received += length;
	if (update.received == update.offer.size) {
		enter(VERIFYING, FULMINE_ACCEPTED);
	} else if (enters_block) {
		fulmine_outbox_set_update(&update, sizeof(update));
	}
	return FULMINE_ACCEPTED;
}

bool fulmine_download_chunk(const uint8_t *body, size_t length)
{
	struct chunk chunk;

	if (length <= sizeof(chunk)) {
		return false;
	}
	memcpy(&chunk, body, sizeof(chunk));
	body += sizeof(chunk);
	length -= sizeof(chunk);
	if (chunk.id != update.offer.id || update.phase != RECEIVING || fulmine_update_on_trial()) {
		return true;
	}
	/* Neither this nor a repeat gets a report, to which the gateway would send the same again.
	 */
	if ((uint64_t)chunk.offset + length > update.offer.size ||
	    (chunk.offset == 0 && length < FULMINE_UPDATE_HEAD_BYTES)) {
		return false;
	}
	work.report_due |= (chunk.flags & CHUNK_REPORT) && chunk.offset >= update.received;
	if (chunk.offset != update.received) {
		return true;
	}

	enum fulmine_refusal refusal = chunk.offset == 0 ? check_head(body) : FULMINE_ACCEPTED;

	if (refusal == FULMINE_ACCEPTED) {
		refusal = write_chunk(body, (uint32_t)length);
	}
	if (refusal != FULMINE_ACCEPTED) {
		refuse(refusal);
	}
	return true;
}

/* Hashes what the flash holds, not what arrived. */
static enum fulmine_refusal hash_step(void)
{
	uint32_t base = target().offset;
	uint32_t done = (uint32_t)work.hash.length;
	uint32_t left = update.offer.size - done;

	if (is_network(NULL)) {
		return fulmine_seal_hash(base, update.offer.size, HASH_STEP_BYTES, &work.hash);
	}
	fulmine_sha256_update(&work.hash, fulmine_store_flash(base + done),
			      left < HASH_STEP_BYTES ? left : HASH_STEP_BYTES);
	return FULMINE_ACCEPTED;
}

static enum fulmine_refusal install(void)
{
	uint8_t digest[FULMINE_SHA256_BYTES];

	fulmine_sha256_finish(&work.hash, digest);
	if (memcmp(digest, update.offer.sha256, sizeof(digest)) != 0) {
		return FULMINE_REFUSED_DAMAGED;
	}
	if (is_image()) {
		return fulmine_update_install_image();
	}

	enum fulmine_refusal refusal =
		is_network(NULL) ? fulmine_seal_finish(target().offset) : FULMINE_ACCEPTED;

	return refusal != FULMINE_ACCEPTED ? refusal
					   : fulmine_update_install_model(update.offer.size);
}

static void verify_step(uint64_t now_us)
{
	bool hashed = work.hash.length == update.offer.size;
	enum fulmine_refusal refusal = hashed ? install() : hash_step();

	if (refusal != FULMINE_ACCEPTED) {
		refuse(refusal);
	} else if (hashed) {
		enter(INSTALLING, FULMINE_ACCEPTED);
		work.reset_at_us = now_us + RESET_GRACE_US;
	}
}

bool fulmine_download_step(uint64_t now_us, bool heard)
{
	bool all_delivered = !work.report_due && fulmine_outbox_state()->frames == 0;

	if (heard) {
		fulmine_update_confirm();
	}
	if (fulmine_update_on_trial()) {
		if (now_us > LONGEST_TRIAL_US) {
			fulmine_boot_restart();
		}
	} else if (update.phase == TESTING) {
		enter(INSTALLED, FULMINE_ACCEPTED);
	} else if (update.phase == VERIFYING) {
		verify_step(now_us);
	} else if (update.phase == INSTALLING && (all_delivered || now_us >= work.reset_at_us)) {
		fulmine_boot_restart();
	}
	return update.phase == VERIFYING && !fulmine_update_on_trial();
}

bool fulmine_download_is_timed(void)
{
	return fulmine_update_on_trial() || update.phase == INSTALLING;
}

bool fulmine_download_report_is_due(void)
{
	return work.report_due;
}

void fulmine_download_format_report(struct fulmine_json *json)
{
	fulmine_json_begin(json, REPORT_VERSION);
	fulmine_json_id(json, "id", update.offer.id);
	fulmine_json_text(json, "state", phase_names[update.phase]);
	fulmine_json_number(json, "offset", update.received);
	fulmine_json_text(json, "reason", refusal_names[update.refusal]);
	fulmine_json_end(json);
}

void fulmine_download_reported(void)
{
	work.report_due = false;
}
