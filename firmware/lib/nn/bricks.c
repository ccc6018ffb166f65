/* SPDX-License-Identifier: Apache-2.0 */
#include "bricks.h"

#include <fulmine/port/queue.h>
#include <fulmine/regs/key_store.h>

/* A span's bricks, as runs that follow each other in the tensor as they do in a buffer. */
struct runs {
	uint32_t count;
	uint32_t bricks; /* of each */
	uint32_t bytes;
	uint32_t first;  /* brick of the first */
	uint32_t apart;  /* in bricks */
	uint32_t offset; /* of the first, from the tensor's start */
	uint32_t stride;
};

static struct nn_range covering(struct nn_range wanted, int32_t whole, int32_t part)
{
	int32_t first = nn_max(wanted.first, 0);
	int32_t end = nn_min(wanted.first + wanted.count, whole);

	if (first >= end) {
		return (struct nn_range){0, 0};
	}
	return (struct nn_range){first / part, nn_parts(end, part) - first / part};
}

struct nn_span fulmine_nn_span(const struct fulmine_nn_tensor *tensor, struct nn_range channels,
			       struct nn_range rows)
{
	return (struct nn_span){
		.tensor = tensor,
		.brick_channels = tensor->brick_channels,
		.brick_rows = tensor->brick_rows,
		.width = tensor->width,
		.brick_bytes = nn_whole_blocks(sizeof(int16_t) * tensor->brick_channels *
					       tensor->brick_rows * tensor->width),
		.tensor_bands = nn_parts(tensor->height, tensor->brick_rows),
		.blocks = covering(channels, tensor->channels, tensor->brick_channels),
		.bands = covering(rows, tensor->height, tensor->brick_rows),
	};
}

static struct runs runs_of(const struct nn_span *span)
{
	uint32_t bands = span->tensor_bands;
	bool joined = (uint32_t)span->bands.count == bands;
	struct runs runs = {
		.count = joined ? 1 : span->blocks.count,
		.bricks = (joined ? span->blocks.count : 1) * span->bands.count,
		.first = span->blocks.first * bands + span->bands.first,
		.apart = bands,
		.stride = bands * span->brick_bytes,
	};

	runs.count = runs.bricks > 0 ? runs.count : 0;
	runs.bytes = runs.bricks * span->brick_bytes;
	runs.offset = runs.first * span->brick_bytes;
	return runs;
}

/* A tensor that ends within the L2 that the network was lent lies there. NULL for any other. */
static uint8_t *in_l2(const struct fulmine_nn *nn, const struct nn_span *span)
{
	const struct fulmine_nn_tensor *tensor = span->tensor;
	uint32_t bricks = nn_parts(tensor->channels, span->brick_channels) * span->tensor_bands;
	uint32_t offset = tensor->offset;

	return offset + bricks * span->brick_bytes <= nn->options.l2_bytes
		       ? (uint8_t *)nn->options.l2 + offset
		       : NULL;
}

static void crypt(const struct fulmine_nn *nn, const struct nn_span *span, uint8_t *l1,
		  bool decrypt)
{
	struct runs runs = runs_of(span);
	struct fulmine_units units = {
		.key_slot = FULMINE_KEY_STORE_SLOT_NN_SCRATCH,
		.decrypt = decrypt,
		.tweak = {nn->nonce, nn->nonce >> 32, span->tensor - nn->tensors, runs.first},
		.unit_bytes = span->brick_bytes,
		.count = runs.bricks,
	};

	for (uint32_t run = 0; run < runs.count; run++, units.tweak[3] += runs.apart) {
		units.data = l1 + run * runs.bytes;
		fulmine_queue_xts(&units);
	}
}

static uint32_t in_fram(const struct fulmine_nn *nn, const struct nn_span *span)
{
	return nn->fram_offset + span->tensor->offset;
}

void fulmine_nn_fetch(const struct fulmine_nn *nn, const struct nn_span *span, void *stage)
{
	if (in_l2(nn, span) != NULL) {
		return;
	}

	struct runs runs = runs_of(span);
	uint32_t offset = in_fram(nn, span) + runs.offset;

	for (uint32_t run = 0; run < runs.count; run++, offset += runs.stride) {
		fulmine_queue_fram_read((uint8_t *)stage + run * runs.bytes, offset, runs.bytes);
	}
}

fulmine_copy fulmine_nn_bring(const struct fulmine_nn *nn, const struct nn_span *span,
			      const void *stage, void *l1)
{
	const uint8_t *tensor = in_l2(nn, span);
	struct runs runs = runs_of(span);

	if (tensor == NULL || runs.count == 0) {
		return fulmine_copy_in(l1, stage, nn_span_bytes(span));
	}
	return fulmine_copy_in_2d(l1, tensor + runs.offset, runs.bytes, runs.count,
				  runs.count > 1 ? runs.stride : 0);
}

void fulmine_nn_decrypt(const struct fulmine_nn *nn, const struct nn_span *span, void *l1)
{
	crypt(nn, span, l1, true);
}

void fulmine_nn_load_bricks(struct fulmine_nn *nn, const struct nn_span *span, void *l1)
{
	if (in_l2(nn, span) == NULL) {
		fulmine_nn_fetch(nn, span, nn->stage.results);
		fulmine_queue_wait_memories();
	}
	fulmine_copy_wait(fulmine_nn_bring(nn, span, nn->stage.results, l1));
	crypt(nn, span, l1, true);
	fulmine_queue_wait_cipher();
}

void fulmine_nn_store_bricks(struct fulmine_nn *nn, const struct nn_span *span, void *l1)
{
	crypt(nn, span, l1, false);

	uint8_t *tensor = in_l2(nn, span);
	uint8_t *stage = (uint8_t *)nn->stage.results;
	struct runs runs = runs_of(span);

	fulmine_queue_wait_cipher();
	if (tensor != NULL) {
		fulmine_copy_wait(fulmine_copy_out_2d(tensor + runs.offset, l1, runs.bytes,
						      runs.count,
						      runs.count > 1 ? runs.stride : 0));
		return;
	}

	uint32_t offset = in_fram(nn, span) + runs.offset;

	fulmine_queue_wait_memories();
	fulmine_copy_wait(fulmine_copy_out(stage, l1, nn_span_bytes(span)));
	for (uint32_t run = 0; run < runs.count; run++, offset += runs.stride) {
		fulmine_queue_fram_write(stage + run * runs.bytes, offset, runs.bytes);
	}
}

void fulmine_nn_decrypt_weights(const struct fulmine_nn *nn, uint32_t offset, void *l1,
				size_t length)
{
	const uint32_t *digest = nn->header->digest;

	if (nn->sealed) {
		fulmine_queue_xts(&(struct fulmine_units){
			.key_slot = FULMINE_KEY_STORE_SLOT_NN_WEIGHTS,
			.decrypt = true,
			.tweak = {digest[0], digest[1], digest[2], offset / NN_BLOCK},
			.data = l1,
			.unit_bytes = length,
			.count = 1,
		});
	}
}
