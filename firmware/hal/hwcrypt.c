/* SPDX-License-Identifier: Apache-2.0 */
#include <fulmine/hal/hwcrypt.h>

#include <errno.h>
#include <string.h>

#include <fulmine/hal/dma.h>

#define BASE  FULMINE_HWCRYPT_BASE
#define BLOCK 16
#define STATE 50 /* bytes of Keccak-f[400] */

static void write_words(uintptr_t address, const uint8_t *bytes, size_t length)
{
	for (size_t at = 0; at < length; at += 4) {
		fulmine_hal_write(address + at, bytes[at] | bytes[at + 1] << 8 |
							bytes[at + 2] << 16 |
							(uint32_t)bytes[at + 3] << 24);
	}
}

void fulmine_hal_hwcrypt_key(const uint8_t *key, size_t length)
{
	write_words(BASE + FULMINE_HWCRYPT_KEY(0), key, length);
}

int fulmine_hal_hwcrypt_key_slot(unsigned int slot)
{
	fulmine_hal_write(BASE + FULMINE_HWCRYPT_KEY_SLOT, slot);
	return fulmine_hal_job_error(BASE);
}

void fulmine_hal_hwcrypt_iv(const uint8_t iv[16])
{
	write_words(BASE + FULMINE_HWCRYPT_IV(0), iv, BLOCK);
}

void fulmine_hal_hwcrypt_tag(const void *tag)
{
	fulmine_hal_write(BASE + FULMINE_HWCRYPT_TAG, (uintptr_t)tag);
}

void fulmine_hal_hwcrypt_start(uint32_t config, const void *in, void *out, size_t length)
{
	fulmine_hal_write(BASE + FULMINE_HWCRYPT_CONFIG, config);
	fulmine_hal_write(BASE + FULMINE_HWCRYPT_SRC, (uintptr_t)in);
	fulmine_hal_write(BASE + FULMINE_HWCRYPT_DST, (uintptr_t)out);
	fulmine_hal_write(BASE + FULMINE_HWCRYPT_LENGTH, length);
	fulmine_hal_write(BASE + FULMINE_HWCRYPT_START, 1);
}

void fulmine_hal_hwcrypt_clear(void)
{
	fulmine_hal_write(BASE + FULMINE_HWCRYPT_CLEAR, 1);
}

static int run_job(const struct fulmine_hal_hwcrypt_op *op, uint32_t config, const void *in,
		   void *out, size_t length)
{
	fulmine_hal_hwcrypt_start(config, in, out, length);
	if (op->sleep != NULL) {
		int error = fulmine_hal_job_error(BASE);

		if (error == 0) {
			error = op->sleep(fulmine_hal_job_last(BASE), op->context);
		}
		if (error < 0) {
			return error;
		}
	}
	return fulmine_hal_job_finish(BASE);
}

/* Whole blocks or states, and never so much that XTS is left with less than a block. */
static size_t tile_length(uint32_t operation, size_t room, size_t left)
{
	size_t tile = room - room % (operation == FULMINE_HWCRYPT_OP_PERMUTE ? STATE : BLOCK);

	if (left <= tile) {
		return left;
	}
	return operation == FULMINE_HWCRYPT_OP_XTS && left - tile < BLOCK ? tile - BLOCK : tile;
}

static int run_tiles(const struct fulmine_hal_hwcrypt_op *op, uint8_t *tile, size_t room)
{
	uint32_t operation = op->config & FULMINE_HWCRYPT_CONFIG_OP_MASK;
	bool aead = operation == FULMINE_HWCRYPT_OP_AEAD;
	bool chained = aead || operation == FULMINE_HWCRYPT_OP_XTS ||
		       operation == FULMINE_HWCRYPT_OP_SPONGE;
	size_t done = 0;

	do {
		size_t length = tile_length(operation, room, op->length - done);
		uint32_t config = op->config;

		if (chained && done > 0) {
			config |= FULMINE_HWCRYPT_CONFIG_RESUME;
		}
		if (aead && done + length < op->length) {
			config &= ~FULMINE_HWCRYPT_CONFIG_LAST;
		}
		fulmine_hal_dma_copy(tile, (const uint8_t *)op->in + done, length);

		int error = run_job(op, config, tile, tile, length);

		if (error < 0) {
			return error;
		}
		if (!(aead && (config & FULMINE_HWCRYPT_CONFIG_AAD))) {
			fulmine_hal_dma_copy((uint8_t *)op->out + done, tile, length);
		}
		done += length;
	} while (done < op->length);
	return 0;
}

int fulmine_hal_hwcrypt_run(const struct fulmine_hal_hwcrypt_op *op)
{
	bool tagged = (op->config & FULMINE_HWCRYPT_CONFIG_OP_MASK) == FULMINE_HWCRYPT_OP_AEAD &&
		      (op->config & FULMINE_HWCRYPT_CONFIG_LAST);
	uint8_t *tag = op->staging;
	int error;

	if (op->staging_size < FULMINE_HAL_HWCRYPT_MIN_STAGING || (tagged && op->tag == NULL)) {
		return -EINVAL;
	}
	if (tagged) {
		memcpy(tag, op->tag, FULMINE_HAL_HWCRYPT_TAG_SIZE);
		fulmine_hal_hwcrypt_tag(tag);
	}
	if (fulmine_hal_in_l1(op->in, op->length) && fulmine_hal_in_l1(op->out, op->length)) {
		error = run_job(op, op->config, op->in, op->out, op->length);
	} else {
		size_t skip = tagged ? FULMINE_HAL_HWCRYPT_TAG_SIZE : 0;

		error = run_tiles(op, tag + skip, op->staging_size - skip);
	}
	if (error == 0 && tagged && !(op->config & FULMINE_HWCRYPT_CONFIG_DECRYPT)) {
		memcpy(op->tag, tag, FULMINE_HAL_HWCRYPT_TAG_SIZE);
	}
	return error;
}
