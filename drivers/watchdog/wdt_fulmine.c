/* SPDX-License-Identifier: Apache-2.0 */

#define DT_DRV_COMPAT fulmine_watchdog

#include <zephyr/drivers/watchdog.h>
#include <zephyr/logging/log.h>

#include <fulmine/hal/board.h>
#include <fulmine/instance.h>

LOG_MODULE_REGISTER(wdt_fulmine, CONFIG_WDT_LOG_LEVEL);

struct wdt_fulmine_config {
	uintptr_t base;
	void (*connect_irq)(void);
};

struct wdt_fulmine_data {
	struct wdt_timeout_cfg timeout;
	bool installed;
	bool running;
};

static uintptr_t base_of(const struct device *dev)
{
	return ((const struct wdt_fulmine_config *)dev->config)->base;
}

static bool resets(const struct wdt_timeout_cfg *timeout)
{
	return (timeout->flags & WDT_FLAG_RESET_MASK) != WDT_FLAG_RESET_NONE;
}

static int wdt_fulmine_install_timeout(const struct device *dev, const struct wdt_timeout_cfg *cfg)
{
	struct wdt_fulmine_data *data = dev->data;

	if (data->running) {
		return -EBUSY;
	}
	if (cfg->window.min != 0 || cfg->window.max == 0) {
		LOG_ERR("%s: a window must start at 0, and end later", dev->name);
		return -EINVAL;
	}
	if (!resets(cfg) && cfg->callback == NULL) {
		LOG_ERR("%s: a time-out must reset or call back", dev->name);
		return -ENOTSUP;
	}
	if (data->installed) {
		LOG_ERR("%s: its one time-out is taken", dev->name);
		return -ENOMEM;
	}
	data->timeout = *cfg;
	data->installed = true;
	return 0;
}

static int wdt_fulmine_setup(const struct device *dev, uint8_t options)
{
	struct wdt_fulmine_data *data = dev->data;

	/* WDT_OPT_PAUSE_HALTED_BY_DBG always holds: a debugger stops the emulator's time. */
	if (options & WDT_OPT_PAUSE_IN_SLEEP) {
		LOG_ERR("%s: it cannot pause in sleep", dev->name);
		return -ENOTSUP;
	}
	if (data->running) {
		return -EBUSY;
	}
	if (!data->installed) {
		return -EINVAL;
	}
	data->running = true;
	fulmine_hal_watchdog_start_at(base_of(dev), data->timeout.window.max,
				      data->timeout.callback != NULL);
	return 0;
}

static int wdt_fulmine_disable(const struct device *dev)
{
	struct wdt_fulmine_data *data = dev->data;
	bool was_running = data->running;

	/* A bootloader may have left it running. */
	fulmine_hal_watchdog_stop_at(base_of(dev));
	data->running = false;
	data->installed = false;
	return was_running ? 0 : -EFAULT;
}

static int wdt_fulmine_feed(const struct device *dev, int channel_id)
{
	const struct wdt_fulmine_data *data = dev->data;

	if (channel_id != 0 || !data->installed) {
		return -EINVAL;
	}
	fulmine_hal_watchdog_feed_at(base_of(dev));
	return 0;
}

static void wdt_fulmine_isr(const struct device *dev)
{
	const struct wdt_fulmine_data *data = dev->data;

	fulmine_hal_watchdog_irq_clear_at(base_of(dev));
	if (!data->running || data->timeout.callback == NULL) {
		return;
	}
	if (!resets(&data->timeout)) {
		fulmine_hal_watchdog_feed_at(base_of(dev));
	}
	data->timeout.callback(dev, 0);
}

static int wdt_fulmine_init(const struct device *dev)
{
	const struct wdt_fulmine_config *config = dev->config;

	config->connect_irq();
	return 0;
}

static DEVICE_API(wdt, wdt_fulmine_api) = {
	.setup = wdt_fulmine_setup,
	.disable = wdt_fulmine_disable,
	.install_timeout = wdt_fulmine_install_timeout,
	.feed = wdt_fulmine_feed,
};

#define WDT_FULMINE_DEFINE(inst)                                                                   \
	FULMINE_IRQ_CONNECTOR_DEFINE(inst, wdt_fulmine_isr)                                        \
	static const struct wdt_fulmine_config config_##inst = {                                   \
		.base = DT_INST_REG_ADDR(inst),                                                    \
		.connect_irq = FULMINE_IRQ_CONNECTOR(inst),                                        \
	};                                                                                         \
	static struct wdt_fulmine_data data_##inst;                                                \
	DEVICE_DT_INST_DEFINE(inst, wdt_fulmine_init, NULL, &data_##inst, &config_##inst,          \
			      PRE_KERNEL_1, CONFIG_KERNEL_INIT_PRIORITY_DEVICE, &wdt_fulmine_api);

DT_INST_FOREACH_STATUS_OKAY(WDT_FULMINE_DEFINE)
