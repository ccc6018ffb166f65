/* SPDX-License-Identifier: Apache-2.0 */
#include <fulmine/hal/hwcrypt.h>

#include <errno.h>
#include <string.h>

#include <fulmine/hal/dma.h>

#define BLOCK 16
#define STATE 50 /* bytes of Keccak-f[400] */

#ifdef FULMINE_HAL_PARTS
#define IN_REACH(data, length) ((length) <= FULMINE_L1_SIZE)
#define COPY                   memcpy
#else
#define IN_REACH fulmine_hal_in_l1
#define COPY     fulmine_hal_dma_copy
#endif

static void write_words(uintptr_t address, const uint8_t *bytes, size_t length)
{
	for (size_t at = 0; at < length; at += 4) {
		fulmine_hal_write(address + at, bytes[at] | bytes[at + 1] << 8 |
							bytes[at + 2] << 16 |
							(uint32_t)bytes[at + 3] << 24);
	}
}

void fulmine_hal_hwcrypt_key_at(uintptr_t base, const uint8_t *key, size_t length)
{
	write_words(base + FULMINE_HWCRYPT_KEY(0), key, length);
}

int fulmine_hal_hwcrypt_key_slot_at(uintptr_t base, unsigned int slot)
{
	fulmine_hal_write(base + FULMINE_HWCRYPT_KEY_SLOT, slot);
	return fulmine_hal_job_error(base);
}

void fulmine_hal_hwcrypt_iv_at(uintptr_t base, const uint8_t iv[16])
{
	write_words(base + FULMINE_HWCRYPT_IV(0), iv, BLOCK);
}

void fulmine_hal_hwcrypt_tag_at(uintptr_t base, const void *tag)
{
	fulmine_hal_write(base + FULMINE_HWCRYPT_TAG, (uintptr_t)tag);
}

void fulmine_hal_hwcrypt_start_at(uintptr_t base, uint32_t config, const void *in, void *out,
				  size_t length)
{
	fulmine_hal_write(base + FULMINE_HWCRYPT_CONFIG, config);
	fulmine_hal_write(base + FULMINE_HWCRYPT_SRC, (uintptr_t)in);
	fulmine_hal_write(base + FULMINE_HWCRYPT_DST, (uintptr_t)out);
	fulmine_hal_write(base + FULMINE_HWCRYPT_LENGTH, length);
	fulmine_hal_write(base + FULMINE_HWCRYPT_START, 1);
}

void fulmine_hal_hwcrypt_clear_at(uintptr_t base)
{
	fulmine_hal_write(base + FULMINE_HWCRYPT_CLEAR, 1);
}

static int run_job(uintptr_t base, const struct fulmine_hal_hwcrypt_op *op, uint32_t config,
		   const void *in, void *out, size_t length)
{
	fulmine_hal_hwcrypt_start_at(base, config, in, out, length);
	if (op->sleep != NULL) {
		int error = fulmine_hal_job_error(base);

		if (error == 0) {
			error = op->sleep(fulmine_hal_job_last(base), op->context);
		}
		if (error < 0) {
			return error;
		}
	}
	return fulmine_hal_job_finish(base);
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

static int run_tiles(uintptr_t base, const struct fulmine_hal_hwcrypt_op *op, uint8_t *tile,
		     size_t room)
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
		COPY(tile, (const uint8_t *)op->in + done, length);

		int error = run_job(base, op, config, tile, tile, length);

		if (error < 0) {
			return error;
		}
		if (!(aead && (config & FULMINE_HWCRYPT_CONFIG_AAD))) {
			COPY((uint8_t *)op->out + done, tile, length);
		}
		done += length;
	} while (done < op->length);
	return 0;
}

int fulmine_hal_hwcrypt_run_at(uintptr_t base, const struct fulmine_hal_hwcrypt_op *op)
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
		fulmine_hal_hwcrypt_tag_at(base, tag);
	}
	if (IN_REACH(op->in, op->length) && IN_REACH(op->out, op->length)) {
		error = run_job(base, op, op->config, op->in, op->out, op->length);
	} else {
		size_t skip = tagged ? FULMINE_HAL_HWCRYPT_TAG_SIZE : 0;

		error = run_tiles(base, op, tag + skip, op->staging_size - skip);
	}
	if (error == 0 && tagged && !(op->config & FULMINE_HWCRYPT_CONFIG_DECRYPT)) {
		memcpy(op->tag, tag, FULMINE_HAL_HWCRYPT_TAG_SIZE);
	}
	return error;
}
