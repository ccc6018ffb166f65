/* SPDX-License-Identifier: Apache-2.0 */
/* The cluster DMA, between L1 and L2. Transfers are jobs of FULMINE_DMA_BASE. */
#ifndef FULMINE_HAL_DMA_H
#define FULMINE_HAL_DMA_H

#include <fulmine/hal/job.h>
#include <fulmine/regs/dma.h>

#define FULMINE_HAL_DMA_MAX_LENGTH FULMINE_DMA_COMMAND_LENGTH_MASK

/** Queues a transfer of 1 to FULMINE_HAL_DMA_MAX_LENGTH bytes. */
void fulmine_hal_dma_start_at(uintptr_t base, bool into_l1, const void *l1, const void *l2,
			      uint16_t length);
void fulmine_hal_dma_start(bool into_l1, const void *l1, const void *l2, uint16_t length);

/** The same for rows of `row` bytes, which are packed in L1 and `stride` bytes apart in L2. */
void fulmine_hal_dma_start_2d(bool into_l1, const void *l1, const void *l2, uint16_t length,
			      uint16_t row, uint16_t stride);

/** Copies and waits: by DMA between L1 and L2, otherwise with memcpy(). */
void fulmine_hal_dma_copy(void *to, const void *from, size_t length);

#endif /* FULMINE_HAL_DMA_H */
