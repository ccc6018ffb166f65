/* SPDX-License-Identifier: Apache-2.0 */
/* Flash and FRAM through the uDMA. `memory` is FULMINE_FLASH_DMA_BASE or FULMINE_FRAM_DMA_BASE. */
#ifndef FULMINE_HAL_SPI_MEMORY_H
#define FULMINE_HAL_SPI_MEMORY_H

#include <fulmine/hal/job.h>
#include <fulmine/regs/spi_memory.h>

#define FULMINE_HAL_FLASH_BLOCK 4096

static inline uint32_t fulmine_hal_spi_memory_capacity(uintptr_t memory)
{
	return fulmine_hal_read(memory + FULMINE_SPI_MEMORY_CAPACITY);
}

/** Queues a FULMINE_SPI_MEMORY_OP_* with a buffer in L2. */
void fulmine_hal_spi_memory_start(uintptr_t memory, uint32_t op, uint32_t offset, const void *l2,
				  size_t length);

/* These wait, and take a buffer anywhere in memory. Errors as in job.h. */
int fulmine_hal_spi_memory_read(uintptr_t memory, uint32_t offset, void *data, size_t length);
int fulmine_hal_spi_memory_write(uintptr_t memory, uint32_t offset, const void *data,
				 size_t length);

/** Erases whole blocks, and waits. */
int fulmine_hal_flash_erase_at(uintptr_t base, uint32_t offset, size_t length);

/* The same for the chip's own. */
static inline int fulmine_hal_flash_erase(uint32_t offset, size_t length)
{
	return fulmine_hal_flash_erase_at(FULMINE_FLASH_DMA_BASE, offset, length);
}

#endif /* FULMINE_HAL_SPI_MEMORY_H */
