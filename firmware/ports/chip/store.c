/* SPDX-License-Identifier: Apache-2.0 */
#include <fulmine/port/store.h>

#include <fulmine/hal/spi_memory.h>

_Static_assert(FULMINE_STORE_FLASH_BLOCK == FULMINE_HAL_FLASH_BLOCK, "the erase block");

uint32_t fulmine_store_fram_size(void)
{
	return fulmine_hal_spi_memory_capacity(FULMINE_FRAM_DMA_BASE);
}

int fulmine_store_fram_read(uint32_t offset, void *data, size_t length)
{
	return fulmine_hal_spi_memory_read(FULMINE_FRAM_DMA_BASE, offset, data, length);
}

int fulmine_store_fram_write(uint32_t offset, const void *data, size_t length)
{
	return fulmine_hal_spi_memory_write(FULMINE_FRAM_DMA_BASE, offset, data, length);
}

const uint8_t *fulmine_store_flash(uint32_t offset)
{
	return (const uint8_t *)FULMINE_FLASH_BASE + offset;
}

int fulmine_store_flash_write(uint32_t offset, const void *data, size_t length)
{
	return fulmine_hal_spi_memory_write(FULMINE_FLASH_DMA_BASE, offset, data, length);
}

int fulmine_store_flash_erase(uint32_t offset, size_t length)
{
	return fulmine_hal_flash_erase(offset, length);
}
