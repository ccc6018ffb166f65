/* SPDX-License-Identifier: Apache-2.0 */
#include <fulmine/hal/dma.h>

#include <string.h>

/* Below this many bytes, programming the DMA takes longer than copying. */
#define WORTH_A_TRANSFER 32

/* A transfer is a sequence of writes, into which no handler or other thread may cut. */
static inline void submit(uintptr_t base, uint32_t command, bool into_l1, const void *l1,
			  const void *l2, uint32_t shape)
{
	uint32_t status = fulmine_hal_mask();

	fulmine_hal_write(base + FULMINE_DMA_COMMAND,
			  command | FULMINE_DMA_COMMAND_INCREMENT |
				  (into_l1 ? FULMINE_DMA_COMMAND_INTO_L1 : 0));
	fulmine_hal_write(base + FULMINE_DMA_COMMAND, (uintptr_t)l1);
	fulmine_hal_write(base + FULMINE_DMA_COMMAND, (uintptr_t)l2);
	if (command & FULMINE_DMA_COMMAND_TWO_D) {
		fulmine_hal_write(base + FULMINE_DMA_COMMAND, shape);
	}
	fulmine_hal_unmask(status);
}

void fulmine_hal_dma_start_at(uintptr_t base, bool into_l1, const void *l1, const void *l2,
			      uint16_t length)
{
	submit(base, length, into_l1, l1, l2, 0);
}

void fulmine_hal_dma_start(bool into_l1, const void *l1, const void *l2, uint16_t length)
{
	submit(FULMINE_DMA_BASE, length, into_l1, l1, l2, 0);
}

void fulmine_hal_dma_start_2d(bool into_l1, const void *l1, const void *l2, uint16_t length,
			      uint16_t row, uint16_t stride)
{
	submit(FULMINE_DMA_BASE, length | FULMINE_DMA_COMMAND_TWO_D, into_l1, l1, l2,
	       (uint32_t)stride << 16 | row);
}

void fulmine_hal_dma_copy(void *to, const void *from, size_t length)
{
	bool into_l1 = fulmine_hal_in_l1(to, length);
	const void *l1 = into_l1 ? to : from;
	const void *l2 = into_l1 ? from : to;

	if (length < WORTH_A_TRANSFER || length > FULMINE_HAL_DMA_MAX_LENGTH ||
	    !fulmine_hal_in_l1(l1, length) || !fulmine_hal_in_l2(l2, length)) {
		memcpy(to, from, length);
		return;
	}
	fulmine_hal_dma_start(into_l1, l1, l2, length);
	fulmine_hal_job_wait(FULMINE_DMA_BASE, fulmine_hal_job_last(FULMINE_DMA_BASE));
}
