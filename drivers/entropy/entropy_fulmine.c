/* SPDX-License-Identifier: Apache-2.0 */

#define DT_DRV_COMPAT fulmine_entropy

#include <zephyr/drivers/entropy.h>
#include <zephyr/logging/log.h>

#include <fulmine/hal/board.h>

LOG_MODULE_REGISTER(entropy_fulmine, CONFIG_ENTROPY_LOG_LEVEL);

struct entropy_fulmine_config {
	uintptr_t base;
};

static int entropy_fulmine_get(const struct device *dev, uint8_t *buffer, uint16_t length)
{
	const struct entropy_fulmine_config *config = dev->config;

	LOG_DBG("%s: %u bytes", dev->name, length);
	fulmine_hal_entropy_at(config->base, buffer, length);
	return 0;
}

static int entropy_fulmine_get_isr(const struct device *dev, uint8_t *buffer, uint16_t length,
				   uint32_t flags)
{
	const struct entropy_fulmine_config *config = dev->config;

	ARG_UNUSED(flags);
	fulmine_hal_entropy_at(config->base, buffer, length);
	return length;
}

static DEVICE_API(entropy, entropy_fulmine_api) = {
	.get_entropy = entropy_fulmine_get,
	.get_entropy_isr = entropy_fulmine_get_isr,
};

#define ENTROPY_FULMINE_DEFINE(inst)                                                               \
	static const struct entropy_fulmine_config config_##inst = {                               \
		.base = DT_INST_REG_ADDR(inst),                                                    \
	};                                                                                         \
	DEVICE_DT_INST_DEFINE(inst, NULL, NULL, NULL, &config_##inst, PRE_KERNEL_1,                \
			      CONFIG_ENTROPY_INIT_PRIORITY, &entropy_fulmine_api);

DT_INST_FOREACH_STATUS_OKAY(ENTROPY_FULMINE_DEFINE)
