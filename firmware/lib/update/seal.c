/* SPDX-License-Identifier: Apache-2.0 */

#include "seal.h"

#include <string.h>

#include <fulmine/port/cipher_device.h>
#include <fulmine/port/store.h>
#include <fulmine/regs/key_store.h>

#include "../model/header.h"
#include "../nn/program.h"

#define CRC_AT  offsetof(struct header, crc)
#define CRC_END offsetof(struct header, format)

/* A stretch of the file that is treated alike. */
struct part {
	enum {
		UNCHANGED,
		CHECKSUM,
		SEALED_FLAG,
		UNIT,
		MALFORMED
	} kind;
	uint32_t end;
	/* Of an XTS data unit: */
	uint32_t start;
	uint32_t tweak[4];
};

typedef int (*sink)(uint32_t offset, const void *data, size_t length);

/* The file's checksum comes first in its hash, so one pass finds that, and a second one hashes. */
static struct {
	uint32_t summed;
	uint32_t plain_crc;
	uint32_t sealed_crc;
	struct fulmine_sha256 *hash;
} check;

static uint32_t least(uint32_t a, uint32_t b)
{
	return a < b ? a : b;
}

static bool layer_suits(const struct fulmine_nn_layer *layer,
			const struct fulmine_nn_tensor *tensors, uint32_t number)
{
	return nn_within(layer->source, 0, number) &&
	       nn_within(tensors[layer->source].channels, 1, NN_MAX_SIDE) &&
	       nn_within(tensors[number + 1].channels, 1, NN_MAX_SIDE) && layer->groups > 0 &&
	       nn_within(layer->tile_inputs, 1, NN_MAX_SIDE) &&
	       nn_within(layer->tile_outputs, 1, NN_MAX_SIDE) &&
	       nn_within(layer->chunk_bytes, 0, FULMINE_NN_STAGE_BYTES) &&
	       layer->chunk_bytes % NN_BLOCK == 0;
}

/* Finds the unit that holds byte @p at of the weights. Returns its length, or 0. */
static uint32_t find_unit(const struct fulmine_model *model, uint32_t format,
			  const uint8_t *weights, uint32_t at, uint32_t *start)
{
	size_t tensors_bytes, layers_bytes;
	const struct fulmine_nn_tensor *tensors =
		fulmine_model_section(model, "TENS", 0, &tensors_bytes);
	const void *layers = fulmine_model_section(model, "LAYR", 0, &layers_bytes);
	uint32_t count = layers_bytes / nn_layer_bytes(format);
	uint64_t first = NN_BLOCK;

	/* What describes the weights must have come before them. */
	if (tensors_bytes != (count + 1) * sizeof(*tensors) || layers == NULL ||
	    (const uint8_t *)tensors > weights || (const uint8_t *)layers > weights) {
		return 0;
	}
	/* They start with a block of zeros. */
	if (at < first) {
		*start = 0;
		return NN_BLOCK;
	}
	for (uint32_t i = 0; i < count; i++) {
		struct fulmine_nn_layer copy, *layer = &copy;

		nn_read_layer(layer, layers, format, i);
		if (!layer_suits(layer, tensors, i)) {
			break;
		}

		uint32_t chunks_bytes =
			nn_chunks(layer, &tensors[layer->source]) * layer->chunk_bytes;
		uint32_t tile_bytes = chunks_bytes + nn_scales_bytes(layer);
		uint64_t end = first + (uint64_t)tile_bytes * nn_parts(tensors[i + 1].channels,
								       layer->tile_outputs);

		if (at < end) {
			uint32_t in_tile = (at - (uint32_t)first) % tile_bytes;
			bool in_scales = in_tile >= chunks_bytes;

			*start = at - (in_scales ? in_tile - chunks_bytes
						 : in_tile % layer->chunk_bytes);
			return in_scales ? nn_scales_bytes(layer) : layer->chunk_bytes;
		}
		first = end;
	}
	return 0;
}

/* It reads only flash before @p offset, so it serves while the file arrives. */
static struct part part_at(uint32_t base, uint32_t size, uint32_t offset)
{
	const uint8_t *file = fulmine_store_flash(base);
	const struct header *header = (const void *)file;

	if (offset >= CRC_AT && offset < CRC_END) {
		return (struct part){.kind = CHECKSUM, .end = CRC_END};
	}
	if (offset < sizeof(*header)) {
		return (struct part){.end = offset < CRC_AT ? CRC_AT : sizeof(*header)};
	}

	uint64_t table_end = sizeof(*header) + (uint64_t)header->sections * sizeof(struct entry);

	if (offset < table_end && table_end <= size) {
		return (struct part){.end = (uint32_t)table_end};
	}
	if (header->size > size || table_end > size || !fulmine_model_table_fits(header)) {
		return (struct part){.kind = MALFORMED};
	}

	struct fulmine_model model = {.bytes = file, .sections = header->sections};
	size_t network_bytes, weights_bytes;
	const struct fulmine_nn_header *network =
		fulmine_model_section(&model, "NNET", 0, &network_bytes);
	const uint8_t *weights = fulmine_model_section(&model, "WGHT", 0, &weights_bytes);

	if (network_bytes != sizeof(*network) || weights == NULL ||
	    (const uint8_t *)network > weights) {
		return (struct part){.kind = MALFORMED};
	}

	uint32_t flag_at = (uint32_t)((const uint8_t *)&network->sealed - file);
	uint32_t weights_at = (uint32_t)(weights - file);

	if (offset == flag_at) {
		return (struct part){.kind = SEALED_FLAG, .end = flag_at + 1};
	}
	if (offset < weights_at || offset >= weights_at + weights_bytes) {
		return (struct part){.end = offset < flag_at      ? flag_at
					    : offset < weights_at ? weights_at
								  : size};
	}

	uint32_t start;
	uint32_t length =
		nn_layer_bytes(network->format) == 0
			? 0
			: find_unit(&model, network->format, weights, offset - weights_at, &start);

	if (length == 0 || start + length > weights_bytes) {
		return (struct part){.kind = MALFORMED};
	}
	return (struct part){
		.kind = UNIT,
		.start = weights_at + start,
		.end = weights_at + start + length,
		.tweak = {network->digest[0], network->digest[1], network->digest[2],
			  start / NN_BLOCK},
	};
}

/* Whole blocks, from @p offset of the file on. Only HWCRYPT can use the weights' key. */
static enum fulmine_refusal transform(uint32_t base, const struct part *unit, bool decrypt,
				      uint32_t offset, const uint8_t *in, uint32_t length,
				      sink take)
{
	static uint8_t piece[256] __attribute__((aligned(4)));
	enum fulmine_refusal refusal = FULMINE_ACCEPTED;

	if (fulmine_cipher_device_begin("hwcrypt", FULMINE_KEY_STORE_SLOT_NN_WEIGHTS, decrypt,
					(const uint8_t *)unit->tweak) != 0) {
		return FULMINE_REFUSED_CANNOT_SEAL;
	}
	/* A block's mask depends only on its place in the unit, so any bytes will do to get there.
	 */
	for (uint32_t at = unit->start, count; at < offset + length && refusal == FULMINE_ACCEPTED;
	     at += count) {
		bool wanted = at >= offset;

		count = least(sizeof(piece), (wanted ? offset + length : offset) - at);
		if (fulmine_cipher_device_update(wanted ? in + (at - offset) : piece, piece,
						 count) != 0) {
			refusal = FULMINE_REFUSED_CANNOT_SEAL;
		} else if (wanted && take(base + at, piece, count) != 0) {
			refusal = FULMINE_REFUSED_FLASH;
		}
	}
	fulmine_cipher_device_end();
	fulmine_modes_wipe(piece, sizeof(piece));
	return refusal;
}

bool fulmine_seal_applies(const uint8_t head[FULMINE_UPDATE_HEAD_BYTES])
{
	struct header header;

	memcpy(&header, head, sizeof(header));
	return header.kind == FULMINE_MODEL_NETWORK;
}

bool fulmine_seal_was_skipped(uint32_t base, uint32_t size, uint32_t received)
{
	struct part part = {0};

	for (uint32_t offset = 0; offset < received && part.kind != MALFORMED; offset = part.end) {
		part = part_at(base, size, offset);
		if (part.kind == SEALED_FLAG) {
			return *fulmine_store_flash(base + offset) == 0;
		}
	}
	return false;
}

static enum fulmine_refusal program(uint32_t offset, const void *data, uint32_t length)
{
	return fulmine_store_flash_write(offset, data, length) == 0 ? FULMINE_ACCEPTED
								    : FULMINE_REFUSED_FLASH;
}

enum fulmine_refusal fulmine_seal_write(uint32_t base, uint32_t size, uint32_t offset,
					const uint8_t *data, uint32_t length)
{
	/* A block that is split between chunks waits here for its rest. */
	static uint8_t block[NN_BLOCK];
	enum fulmine_refusal refusal = FULMINE_ACCEPTED;

	memset(&check, 0, sizeof(check));
	for (uint32_t count; length > 0 && refusal == FULMINE_ACCEPTED;
	     offset += count, data += count, length -= count) {
		struct part part = part_at(base, size, offset);
		uint32_t held = offset % NN_BLOCK;

		count = least(length, part.end - offset);
		if (part.kind == MALFORMED || (part.kind == SEALED_FLAG && data[0] != 0)) {
			refusal = FULMINE_REFUSED_NOT_A_MODEL;
		} else if (part.kind == UNCHANGED) {
			refusal = program(base + offset, data, count);
		} else if (part.kind == SEALED_FLAG) {
			refusal = program(base + offset, &(uint8_t){1}, 1);
		} else if (part.kind == UNIT && held == 0 && count >= NN_BLOCK) {
			count -= count % NN_BLOCK;
			refusal = transform(base, &part, false, offset, data, count,
					    fulmine_store_flash_write);
		} else if (part.kind == UNIT) {
			count = least(count, NN_BLOCK - held);
			memcpy(block + held, data, count);
			if (held + count == NN_BLOCK) {
				refusal = transform(base, &part, false, offset - held, block,
						    NN_BLOCK, fulmine_store_flash_write);
				fulmine_modes_wipe(block, sizeof(block));
			}
		}
	}
	return refusal;
}

static int take_plain(uint32_t offset, const void *data, size_t length)
{
	(void)offset;
	if (check.hash != NULL) {
		fulmine_sha256_update(check.hash, data, length);
	} else {
		check.plain_crc = fulmine_crc32(check.plain_crc, data, length);
	}
	return 0;
}

/* Passes the file as it was sent to take_plain(). Within the weights, the bounds are blocks'. */
static enum fulmine_refusal read_plain(uint32_t base, uint32_t size, uint32_t offset, uint32_t end)
{
	enum fulmine_refusal refusal = FULMINE_ACCEPTED;

	for (uint32_t count; offset < end && refusal == FULMINE_ACCEPTED; offset += count) {
		struct part part = part_at(base, size, offset);
		const uint8_t *stored = fulmine_store_flash(base + offset);

		count = least(end, part.end) - offset;
		if (part.kind == MALFORMED) {
			refusal = FULMINE_REFUSED_DAMAGED;
		} else if (part.kind == UNIT) {
			refusal = transform(base, &part, true, offset, stored, count, take_plain);
		} else {
			take_plain(offset,
				   part.kind == CHECKSUM      ? (const uint8_t *)&check.plain_crc
				   : part.kind == SEALED_FLAG ? &(const uint8_t){stored[0] ^ 1}
							      : stored,
				   count);
		}
	}
	return refusal;
}

enum fulmine_refusal fulmine_seal_hash(uint32_t base, uint32_t size, uint32_t step,
				       struct fulmine_sha256 *hash)
{
	/* The checksum leaves out whatever follows the model in its file. */
	uint32_t summed_end = least(size, ((const struct header *)fulmine_store_flash(base))->size);

	if (check.summed < summed_end && summed_end > CRC_END) {
		uint32_t start = check.summed > 0 ? check.summed : CRC_END;

		check.summed = least(summed_end, check.summed + step);
		check.sealed_crc = fulmine_crc32(
			check.sealed_crc, fulmine_store_flash(base + start), check.summed - start);
		return read_plain(base, size, start, check.summed);
	}
	check.hash = hash;
	return read_plain(base, size, (uint32_t)hash->length,
			  least(size, (uint32_t)hash->length + step));
}

enum fulmine_refusal fulmine_seal_finish(uint32_t base)
{
	return program(base + CRC_AT, &check.sealed_crc, sizeof(check.sealed_crc));
}
