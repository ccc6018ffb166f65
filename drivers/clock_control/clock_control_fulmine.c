/* SPDX-License-Identifier: Apache-2.0 */

#define DT_DRV_COMPAT fulmine_power

#include <zephyr/irq.h>

#include <fulmine/drivers/clock_control.h>
#include <fulmine/hal/power.h>

#define SUPPLY_IS_VALID(mv) IN_RANGE(mv, FULMINE_HAL_POWER_MIN_MV, FULMINE_HAL_POWER_MAX_MV)

BUILD_ASSERT(SUPPLY_IS_VALID(DT_INST_PROP(0, supply_millivolt)),
	     "supply-millivolt is out of range");

static int clock_fulmine_configure(const struct device *dev, clock_control_subsys_t sys, void *data)
{
	const struct fulmine_clock_config *config = data;

	if (sys != NULL || config == NULL || (unsigned int)config->mode > FULMINE_MODE_SW ||
	    !SUPPLY_IS_VALID(config->supply_mv)) {
		return -EINVAL;
	}
	unsigned int key = irq_lock();

	fulmine_hal_power_set_mode(config->mode);
	fulmine_hal_power_set_supply(config->supply_mv);
	irq_unlock(key);
	return 0;
}

static int clock_fulmine_get_rate(const struct device *dev, clock_control_subsys_t sys,
				  uint32_t *rate)
{
	if (sys != NULL) {
		return -EINVAL;
	}
	*rate = fulmine_hal_power_hertz();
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
	struct fulmine_clock_config boot = {
		.mode = CONCAT(FULMINE_MODE_, DT_INST_STRING_UPPER_TOKEN(0, operating_mode)),
		.supply_mv = DT_INST_PROP(0, supply_millivolt),
	};

	return clock_fulmine_configure(dev, NULL, &boot);
}

static DEVICE_API(clock_control, clock_fulmine_api) = {
	.on = clock_fulmine_on,
	.off = clock_fulmine_off,
	.get_rate = clock_fulmine_get_rate,
	.get_status = clock_fulmine_get_status,
	.configure = clock_fulmine_configure,
};

DEVICE_DT_INST_DEFINE(0, clock_fulmine_init, NULL, NULL, NULL, PRE_KERNEL_1,
		      CONFIG_CLOCK_CONTROL_INIT_PRIORITY, &clock_fulmine_api);
