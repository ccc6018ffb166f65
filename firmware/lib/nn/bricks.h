/* SPDX-License-Identifier: Apache-2.0 */
/*
 * Tensors, wherever they lie. In L2 or FRAM, a brick holds a few rows of a few channels, and is one
 * XTS data unit. A tensor in L1 is one plain brick, and is never moved.
 */
#ifndef FULMINE_NN_BRICKS_H
#define FULMINE_NN_BRICKS_H

#include <fulmine/port/cluster.h>

#include "program.h"

struct nn_range {
	int32_t first;
	int32_t count;
};

/* Some bricks of a tensor: blocks of channels by bands of rows. In RAM they lie side by side. */
struct nn_span {
	const struct fulmine_nn_tensor *tensor;
	/* The tensor's, which is in flash. */
	uint32_t brick_channels;
	uint32_t brick_rows;
	uint32_t width;
	int32_t brick_bytes;
	uint32_t tensor_bands;
	struct nn_range blocks;
	struct nn_range bands;
};

/** The bricks that hold these channels and rows, as far as the tensor has them. */
struct nn_span fulmine_nn_span(const struct fulmine_nn_tensor *tensor, struct nn_range channels,
			       struct nn_range rows);

static inline int32_t nn_span_bytes(const struct nn_span *span)
{
	return span->blocks.count * span->bands.count * span->brick_bytes;
}

static inline struct nn_span nn_whole_span(const struct fulmine_nn_tensor *tensor)
{
	return fulmine_nn_span(tensor, (struct nn_range){0, tensor->channels},
			       (struct nn_range){0, tensor->height});
}

/* Where a tensor of L1 lies while the layers run, or NULL for any other. */
static inline uint8_t *nn_resident(const struct fulmine_nn *nn,
				   const struct fulmine_nn_tensor *tensor)
{
	return nn_in_l1(tensor) ? nn->l1 + (tensor->offset - NN_IN_L1) : NULL;
}

/* A row of one channel. Finding it takes up to two divisions of 30 cycles, and a later row none. */
struct nn_cursor {
	int16_t *row;
	uint32_t within; /* its number in its brick */
};

static inline struct nn_cursor nn_cursor_at(const struct nn_span *span, void *bricks,
					    uint32_t channel, uint32_t row)
{
	uint32_t across = span->brick_channels;
	uint32_t down = span->brick_rows;
	uint32_t block = channel < across ? 0 : channel / across;
	uint32_t band = row < down ? 0 : row / down;
	uint32_t brick =
		(block - span->blocks.first) * span->bands.count + band - span->bands.first;
	uint32_t within = fulmine_msu(band, down, row);

	return (struct nn_cursor){
		(int16_t *)((uint8_t *)bricks + brick * span->brick_bytes) +
			(fulmine_msu(block, across, channel) * down + within) * span->width,
		within,
	};
}

static inline void nn_cursor_down(const struct nn_span *span, struct nn_cursor *cursor,
				  uint32_t rows)
{
	cursor->row += rows * span->width;
	for (cursor->within += rows; cursor->within >= span->brick_rows;
	     cursor->within -= span->brick_rows) {
		cursor->row += span->brick_bytes / sizeof(int16_t) - span->brick_rows * span->width;
	}
}

static inline int16_t *nn_span_row(const struct nn_span *span, void *bricks, uint32_t channel,
				   uint32_t row)
{
	return nn_cursor_at(span, bricks, channel, row).row;
}

/** Queues the read of the bricks into a stage, if they are in FRAM. */
void fulmine_nn_fetch(const struct fulmine_nn *nn, const struct nn_span *span, void *stage);

/** Starts their copy into L1: from the stage, once they are fetched, or from their place in L2. */
fulmine_copy fulmine_nn_bring(const struct fulmine_nn *nn, const struct nn_span *span,
			      const void *stage, void *l1);

/** Queues their decryption in L1. */
void fulmine_nn_decrypt(const struct fulmine_nn *nn, const struct nn_span *span, void *l1);

/** Brings the bricks into L1, plain, and waits. */
void fulmine_nn_load_bricks(struct fulmine_nn *nn, const struct nn_span *span, void *l1);

/** Encrypts the bricks into their place. A write to FRAM is left under way, but `l1` is free. */
void fulmine_nn_store_bricks(struct fulmine_nn *nn, const struct nn_span *span, void *l1);

/** Queues the decryption, in L1, of the unit of weights at this offset. */
void fulmine_nn_decrypt_weights(const struct fulmine_nn *nn, uint32_t offset, void *l1,
				size_t length);

#endif /* FULMINE_NN_BRICKS_H */
