/* SPDX-License-Identifier: Apache-2.0 */

#define DT_DRV_COMPAT fulmine_entropy

#include <zephyr/drivers/entropy.h>

#include <fulmine/hal/board.h>

static int entropy_fulmine_get(const struct device *dev, uint8_t *buffer, uint16_t length)
{
	ARG_UNUSED(dev);
	fulmine_hal_entropy(buffer, length);
	return 0;
}

static int entropy_fulmine_get_isr(const struct device *dev, uint8_t *buffer, uint16_t length,
				   uint32_t flags)
{
	ARG_UNUSED(dev);
	ARG_UNUSED(flags);
	fulmine_hal_entropy(buffer, length);
	return length;
}

static DEVICE_API(entropy, entropy_fulmine_api) = {
	.get_entropy = entropy_fulmine_get,
	.get_entropy_isr = entropy_fulmine_get_isr,
};

DEVICE_DT_INST_DEFINE(0, NULL, NULL, NULL, NULL, PRE_KERNEL_1, CONFIG_ENTROPY_INIT_PRIORITY,
		      &entropy_fulmine_api);
