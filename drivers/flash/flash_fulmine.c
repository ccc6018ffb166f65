/* SPDX-License-Identifier: Apache-2.0 */

#define DT_DRV_COMPAT fulmine_flash_controller

#include <zephyr/drivers/flash.h>
#include <zephyr/kernel.h>

#include <fulmine/hal/spi_memory.h>

#define BASE       DT_INST_REG_ADDR(0)
#define FLASH_NODE DT_NODELABEL(flash0)
#define FLASH_SIZE DT_REG_SIZE(FLASH_NODE)
#define BLOCK_SIZE DT_PROP(FLASH_NODE, erase_block_size)

BUILD_ASSERT(BLOCK_SIZE == FULMINE_HAL_FLASH_BLOCK);

/* A bootloader may be built without threads, and so without mutexes. */
#ifdef CONFIG_MULTITHREADING
static K_MUTEX_DEFINE(mutex);
#define LOCK()   k_mutex_lock(&mutex, K_FOREVER)
#define UNLOCK() k_mutex_unlock(&mutex)
#else
#define LOCK()
#define UNLOCK()
#endif

static bool in_range(off_t offset, size_t length)
{
	return offset >= 0 && offset <= FLASH_SIZE && length <= (size_t)(FLASH_SIZE - offset);
}

static int flash_fulmine_read(const struct device *dev, off_t offset, void *data, size_t length)
{
	ARG_UNUSED(dev);
	if (!in_range(offset, length)) {
		return -EINVAL;
	}
	LOCK();
	int error = fulmine_hal_spi_memory_read(BASE, offset, data, length);

	UNLOCK();
	return error;
}

static int flash_fulmine_write(const struct device *dev, off_t offset, const void *data,
			       size_t length)
{
	ARG_UNUSED(dev);
	if (!in_range(offset, length)) {
		return -EINVAL;
	}
	LOCK();
	int error = fulmine_hal_spi_memory_write(BASE, offset, data, length);

	UNLOCK();
	return error;
}

static int flash_fulmine_erase(const struct device *dev, off_t offset, size_t length)
{
	ARG_UNUSED(dev);
	if (!in_range(offset, length) || offset % BLOCK_SIZE != 0 || length % BLOCK_SIZE != 0) {
		return -EINVAL;
	}
	LOCK();
	int error = fulmine_hal_flash_erase(offset, length);

	UNLOCK();
	return error;
}

static const struct flash_parameters *flash_fulmine_get_parameters(const struct device *dev)
{
	static const struct flash_parameters parameters = {
		.write_block_size = DT_PROP(FLASH_NODE, write_block_size),
		.erase_value = 0xff,
	};

	ARG_UNUSED(dev);
	return &parameters;
}

static int flash_fulmine_get_size(const struct device *dev, uint64_t *size)
{
	ARG_UNUSED(dev);
	*size = FLASH_SIZE;
	return 0;
}

#ifdef CONFIG_FLASH_PAGE_LAYOUT
static void flash_fulmine_page_layout(const struct device *dev,
				      const struct flash_pages_layout **layout, size_t *layout_size)
{
	static const struct flash_pages_layout pages = {
		.pages_count = FLASH_SIZE / BLOCK_SIZE,
		.pages_size = BLOCK_SIZE,
	};

	ARG_UNUSED(dev);
	*layout = &pages;
	*layout_size = 1;
}
#endif

static DEVICE_API(flash, flash_fulmine_api) = {
	.read = flash_fulmine_read,
	.write = flash_fulmine_write,
	.erase = flash_fulmine_erase,
	.get_parameters = flash_fulmine_get_parameters,
	.get_size = flash_fulmine_get_size,
#ifdef CONFIG_FLASH_PAGE_LAYOUT
	.page_layout = flash_fulmine_page_layout,
#endif
};

DEVICE_DT_INST_DEFINE(0, NULL, NULL, NULL, NULL, POST_KERNEL, CONFIG_FLASH_INIT_PRIORITY,
		      &flash_fulmine_api);
