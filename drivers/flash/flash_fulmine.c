/* SPDX-License-Identifier: Apache-2.0 */

#define DT_DRV_COMPAT fulmine_flash_controller

#include <zephyr/drivers/flash.h>
#include <zephyr/kernel.h>
#include <zephyr/logging/log.h>

#include <fulmine/hal/spi_memory.h>

LOG_MODULE_REGISTER(flash_fulmine, CONFIG_FLASH_LOG_LEVEL);

struct flash_fulmine_config {
	uintptr_t base;
	size_t size;
	struct flash_parameters parameters;
#ifdef CONFIG_FLASH_PAGE_LAYOUT
	struct flash_pages_layout layout;
#endif
};

struct flash_fulmine_data {
	struct k_mutex lock;
};

/* A bootloader may be built without threads, and so without mutexes. */
static void lock(const struct device *dev)
{
	if (IS_ENABLED(CONFIG_MULTITHREADING)) {
		k_mutex_lock(&((struct flash_fulmine_data *)dev->data)->lock, K_FOREVER);
	}
}

static void unlock(const struct device *dev)
{
	if (IS_ENABLED(CONFIG_MULTITHREADING)) {
		k_mutex_unlock(&((struct flash_fulmine_data *)dev->data)->lock);
	}
}

static bool in_range(const struct device *dev, off_t offset, size_t length)
{
	const struct flash_fulmine_config *config = dev->config;

	if (offset < 0 || (size_t)offset > config->size || length > config->size - offset) {
		LOG_ERR("%s: %zu bytes at %ld are out of range", dev->name, length, (long)offset);
		return false;
	}
	return true;
}

static int flash_fulmine_read(const struct device *dev, off_t offset, void *data, size_t length)
{
	const struct flash_fulmine_config *config = dev->config;

	if (!in_range(dev, offset, length)) {
		return -EINVAL;
	}
	lock(dev);
	int error = fulmine_hal_spi_memory_read(config->base, offset, data, length);

	unlock(dev);
	return error;
}

static int flash_fulmine_write(const struct device *dev, off_t offset, const void *data,
			       size_t length)
{
	const struct flash_fulmine_config *config = dev->config;

	if (!in_range(dev, offset, length)) {
		return -EINVAL;
	}
	lock(dev);
	int error = fulmine_hal_spi_memory_write(config->base, offset, data, length);

	unlock(dev);
	return error;
}

static int flash_fulmine_erase(const struct device *dev, off_t offset, size_t length)
{
	const struct flash_fulmine_config *config = dev->config;

	if (!in_range(dev, offset, length)) {
		return -EINVAL;
	}
	if (offset % FULMINE_HAL_FLASH_BLOCK != 0 || length % FULMINE_HAL_FLASH_BLOCK != 0) {
		LOG_ERR("%s: %zu bytes at %ld are not whole blocks", dev->name, length,
			(long)offset);
		return -EINVAL;
	}
	lock(dev);
	int error = fulmine_hal_flash_erase_at(config->base, offset, length);

	unlock(dev);
	return error;
}

static const struct flash_parameters *flash_fulmine_get_parameters(const struct device *dev)
{
	const struct flash_fulmine_config *config = dev->config;

	return &config->parameters;
}

static int flash_fulmine_get_size(const struct device *dev, uint64_t *size)
{
	const struct flash_fulmine_config *config = dev->config;

	*size = config->size;
	return 0;
}

#ifdef CONFIG_FLASH_PAGE_LAYOUT
static void flash_fulmine_page_layout(const struct device *dev,
				      const struct flash_pages_layout **layout, size_t *layout_size)
{
	const struct flash_fulmine_config *config = dev->config;

	*layout = &config->layout;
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

/* A controller's one child is its memory. */
#define MEMORY(inst) DT_INST_FOREACH_CHILD_STATUS_OKAY(inst, IDENTITY)

#define LAYOUT(inst)                                                                               \
	.layout.pages_count = DT_REG_SIZE(MEMORY(inst)) / FULMINE_HAL_FLASH_BLOCK,                 \
	.layout.pages_size = FULMINE_HAL_FLASH_BLOCK,

#define FLASH_FULMINE_DEFINE(inst)                                                                 \
	BUILD_ASSERT(DT_INST_CHILD_NUM_STATUS_OKAY(inst) == 1);                                    \
	BUILD_ASSERT(DT_PROP(MEMORY(inst), erase_block_size) == FULMINE_HAL_FLASH_BLOCK);          \
	static const struct flash_fulmine_config config_##inst = {                                 \
		.base = DT_INST_REG_ADDR(inst),                                                    \
		.size = DT_REG_SIZE(MEMORY(inst)),                                                 \
		.parameters.write_block_size = DT_PROP(MEMORY(inst), write_block_size),            \
		.parameters.erase_value = 0xff,                                                    \
		IF_ENABLED(CONFIG_FLASH_PAGE_LAYOUT, (LAYOUT(inst)))};                             \
	static struct flash_fulmine_data data_##inst = {                                           \
		.lock = Z_MUTEX_INITIALIZER(data_##inst.lock),                                     \
	};                                                                                         \
	DEVICE_DT_INST_DEFINE(inst, NULL, NULL, &data_##inst, &config_##inst, POST_KERNEL,         \
			      CONFIG_FLASH_INIT_PRIORITY, &flash_fulmine_api);

DT_INST_FOREACH_STATUS_OKAY(FLASH_FULMINE_DEFINE)
