/* SPDX-License-Identifier: Apache-2.0 */

#define DT_DRV_COMPAT fulmine_fram

#include <zephyr/drivers/eeprom.h>
#include <zephyr/kernel.h>

#include <fulmine/hal/spi_memory.h>

#define BASE      DT_INST_REG_ADDR(0)
#define FRAM_SIZE DT_INST_PROP(0, size)

static K_MUTEX_DEFINE(mutex);

static bool in_range(off_t offset, size_t length)
{
	return offset >= 0 && offset <= FRAM_SIZE && length <= (size_t)(FRAM_SIZE - offset);
}

static int fram_read(const struct device *dev, off_t offset, void *data, size_t length)
{
	ARG_UNUSED(dev);
	if (!in_range(offset, length)) {
		return -EINVAL;
	}
	k_mutex_lock(&mutex, K_FOREVER);
	int error = fulmine_hal_spi_memory_read(BASE, offset, data, length);

	k_mutex_unlock(&mutex);
	return error;
}

static int fram_write(const struct device *dev, off_t offset, const void *data, size_t length)
{
	ARG_UNUSED(dev);
	if (DT_INST_PROP(0, read_only)) {
		return -EACCES;
	}
	if (!in_range(offset, length)) {
		return -EINVAL;
	}
	k_mutex_lock(&mutex, K_FOREVER);
	int error = fulmine_hal_spi_memory_write(BASE, offset, data, length);

	k_mutex_unlock(&mutex);
	return error;
}

static size_t fram_size(const struct device *dev)
{
	ARG_UNUSED(dev);
	return FRAM_SIZE;
}

static DEVICE_API(eeprom, fram_api) = {
	.read = fram_read,
	.write = fram_write,
	.size = fram_size,
};

DEVICE_DT_INST_DEFINE(0, NULL, NULL, NULL, NULL, POST_KERNEL, CONFIG_EEPROM_INIT_PRIORITY,
		      &fram_api);
