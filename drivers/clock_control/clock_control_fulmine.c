/* SPDX-License-Identifier: Apache-2.0 */

#define DT_DRV_COMPAT fulmine_power

#include <zephyr/irq.h>
#include <zephyr/logging/log.h>

#include <fulmine/drivers/clock_control.h>
#include <fulmine/hal/power.h>

LOG_MODULE_REGISTER(clock_control_fulmine, CONFIG_CLOCK_CONTROL_LOG_LEVEL);

#define SUPPLY_IS_VALID(mv) IN_RANGE(mv, FULMINE_HAL_POWER_MIN_MV, FULMINE_HAL_POWER_MAX_MV)

struct clock_fulmine_config {
	uintptr_t base;
	struct fulmine_clock_config boot;
};

static int clock_fulmine_configure(const struct device *dev, clock_control_subsys_t sys, void *data)
{
	const struct clock_fulmine_config *config = dev->config;
	const struct fulmine_clock_config *point = data;

	if (sys != NULL || point == NULL) {
		return -EINVAL;
	}
	if ((unsigned int)point->mode > FULMINE_MODE_SW || !SUPPLY_IS_VALID(point->supply_mv)) {
		LOG_ERR("%s: there is no mode %d at %u mV", dev->name, point->mode,
			point->supply_mv);
		return -EINVAL;
	}
	unsigned int key = irq_lock();

	fulmine_hal_power_set_mode_at(config->base, point->mode);
	fulmine_hal_power_set_supply_at(config->base, point->supply_mv);
	irq_unlock(key);
	return 0;
}

static int clock_fulmine_get_rate(const struct device *dev, clock_control_subsys_t sys,
				  uint32_t *rate)
{
	const struct clock_fulmine_config *config = dev->config;

	if (sys != NULL) {
		return -EINVAL;
	}
	*rate = fulmine_hal_power_hertz_at(config->base);
	return 0;
}

static int clock_fulmine_on(const struct device *dev, clock_control_subsys_t sys)
{
	return sys == NULL ? 0 : -EINVAL;
}

/* Hart 0 runs on this clock. Power management stops it while the kernel is idle. */
static int clock_fulmine_off(const struct device *dev, clock_control_subsys_t sys)
{
	return -ENOTSUP;
}

static enum clock_control_status clock_fulmine_get_status(const struct device *dev,
							  clock_control_subsys_t sys)
{
	return sys == NULL ? CLOCK_CONTROL_STATUS_ON : CLOCK_CONTROL_STATUS_UNKNOWN;
}

static int clock_fulmine_init(const struct device *dev)
{
	const struct clock_fulmine_config *config = dev->config;
	struct fulmine_clock_config boot = config->boot;

	return clock_fulmine_configure(dev, NULL, &boot);
}

static DEVICE_API(clock_control, clock_fulmine_api) = {
	.on = clock_fulmine_on,
	.off = clock_fulmine_off,
	.get_rate = clock_fulmine_get_rate,
	.get_status = clock_fulmine_get_status,
	.configure = clock_fulmine_configure,
};

#define CLOCK_FULMINE_DEFINE(inst)                                                                 \
	BUILD_ASSERT(SUPPLY_IS_VALID(DT_INST_PROP(inst, supply_millivolt)),                        \
		     "supply-millivolt is out of range");                                          \
	static const struct clock_fulmine_config config_##inst = {                                 \
		.base = DT_INST_REG_ADDR(inst),                                                    \
		.boot.mode =                                                                       \
			CONCAT(FULMINE_MODE_, DT_INST_STRING_UPPER_TOKEN(inst, operating_mode)),   \
		.boot.supply_mv = DT_INST_PROP(inst, supply_millivolt),                            \
	};                                                                                         \
	DEVICE_DT_INST_DEFINE(inst, clock_fulmine_init, NULL, NULL, &config_##inst, PRE_KERNEL_1,  \
			      CONFIG_CLOCK_CONTROL_INIT_PRIORITY, &clock_fulmine_api);

DT_INST_FOREACH_STATUS_OKAY(CLOCK_FULMINE_DEFINE)
