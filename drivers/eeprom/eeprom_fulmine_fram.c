/* SPDX-License-Identifier: Apache-2.0 */

#define DT_DRV_COMPAT fulmine_fram

#include <zephyr/drivers/eeprom.h>
#include <zephyr/kernel.h>
#include <zephyr/logging/log.h>

#include <fulmine/hal/spi_memory.h>

LOG_MODULE_REGISTER(eeprom_fulmine_fram, CONFIG_EEPROM_LOG_LEVEL);

struct fram_config {
	uintptr_t base;
	size_t size;
	bool read_only;
};

struct fram_data {
	struct k_mutex lock;
};

static size_t fram_size(const struct device *dev)
{
	const struct fram_config *config = dev->config;

	return config->size;
}

static bool in_range(const struct device *dev, off_t offset, size_t length)
{
	if (offset < 0 || (size_t)offset > fram_size(dev) || length > fram_size(dev) - offset) {
		LOG_ERR("%s: %zu bytes at %ld are out of range", dev->name, length, (long)offset);
		return false;
	}
	return true;
}

static int fram_read(const struct device *dev, off_t offset, void *bytes, size_t length)
{
	const struct fram_config *config = dev->config;
	struct fram_data *data = dev->data;

	if (!in_range(dev, offset, length)) {
		return -EINVAL;
	}
	k_mutex_lock(&data->lock, K_FOREVER);
	int error = fulmine_hal_spi_memory_read(config->base, offset, bytes, length);

	k_mutex_unlock(&data->lock);
	return error;
}

static int fram_write(const struct device *dev, off_t offset, const void *bytes, size_t length)
{
	const struct fram_config *config = dev->config;
	struct fram_data *data = dev->data;

	if (config->read_only) {
		LOG_ERR("%s: it is read-only", dev->name);
		return -EACCES;
	}
	if (!in_range(dev, offset, length)) {
		return -EINVAL;
	}
	k_mutex_lock(&data->lock, K_FOREVER);
	int error = fulmine_hal_spi_memory_write(config->base, offset, bytes, length);

	k_mutex_unlock(&data->lock);
	return error;
}

static DEVICE_API(eeprom, fram_api) = {
	.read = fram_read,
	.write = fram_write,
	.size = fram_size,
};

#define FRAM_DEFINE(inst)                                                                          \
	static const struct fram_config config_##inst = {                                          \
		.base = DT_INST_REG_ADDR(inst),                                                    \
		.size = DT_INST_PROP(inst, size),                                                  \
		.read_only = DT_INST_PROP(inst, read_only),                                        \
	};                                                                                         \
	static struct fram_data data_##inst = {                                                    \
		.lock = Z_MUTEX_INITIALIZER(data_##inst.lock),                                     \
	};                                                                                         \
	DEVICE_DT_INST_DEFINE(inst, NULL, NULL, &data_##inst, &config_##inst, POST_KERNEL,         \
			      CONFIG_EEPROM_INIT_PRIORITY, &fram_api);

DT_INST_FOREACH_STATUS_OKAY(FRAM_DEFINE)
