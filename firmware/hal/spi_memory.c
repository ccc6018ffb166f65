/* SPDX-License-Identifier: Apache-2.0 */
#include <fulmine/hal/spi_memory.h>

#include <errno.h>
#include <string.h>

#define BOUNCE_SIZE 128

void fulmine_hal_spi_memory_start(uintptr_t memory, uint32_t op, uint32_t offset, const void *l2,
				  size_t length)
{
	/* No other thread may cut into the four writes. */
	uint32_t status = fulmine_hal_mask();

	fulmine_hal_write(memory + FULMINE_SPI_MEMORY_ADDRESS, (uintptr_t)l2);
	fulmine_hal_write(memory + FULMINE_SPI_MEMORY_OFFSET, offset);
	fulmine_hal_write(memory + FULMINE_SPI_MEMORY_LENGTH, length);
	fulmine_hal_write(memory + FULMINE_SPI_MEMORY_START, op);
	fulmine_hal_unmask(status);
}

static int run(uintptr_t memory, uint32_t op, uint32_t offset, const void *l2, size_t length)
{
	if (length == 0) {
		return 0;
	}
	fulmine_hal_spi_memory_start(memory, op, offset, l2, length);
	return fulmine_hal_job_finish(memory);
}

/* The uDMA reaches L2 only, so other buffers pass through it. A stack may be in L1. */
static int transfer(uintptr_t memory, uint32_t op, uint32_t offset, uint8_t *data, size_t length)
{
	if (fulmine_hal_in_l2(data, length)) {
		return run(memory, op, offset, data, length);
	}

	uint32_t capacity = fulmine_hal_spi_memory_capacity(memory);
	static uint8_t bounces[2][BOUNCE_SIZE] __attribute__((aligned(4)));
	uint8_t *bounce = bounces[memory == FULMINE_FLASH_DMA_BASE];

	if (offset > capacity || length > capacity - offset) {
		return -EFAULT;
	}
	for (size_t at = 0; at < length; at += BOUNCE_SIZE) {
		size_t piece = length - at < BOUNCE_SIZE ? length - at : BOUNCE_SIZE;

		if (op == FULMINE_SPI_MEMORY_OP_WRITE) {
			memcpy(bounce, data + at, piece);
		}

		int error = run(memory, op, offset + at, bounce, piece);

		if (error < 0) {
			return error;
		}
		if (op == FULMINE_SPI_MEMORY_OP_READ) {
			memcpy(data + at, bounce, piece);
		}
	}
	return 0;
}

int fulmine_hal_spi_memory_read(uintptr_t memory, uint32_t offset, void *data, size_t length)
{
	return transfer(memory, FULMINE_SPI_MEMORY_OP_READ, offset, data, length);
}

int fulmine_hal_spi_memory_write(uintptr_t memory, uint32_t offset, const void *data, size_t length)
{
	return transfer(memory, FULMINE_SPI_MEMORY_OP_WRITE, offset, (uint8_t *)data, length);
}

int fulmine_hal_flash_erase_at(uintptr_t base, uint32_t offset, size_t length)
{
	return run(base, FULMINE_SPI_MEMORY_OP_ERASE, offset, NULL, length);
}
