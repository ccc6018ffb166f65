/* SPDX-License-Identifier: Apache-2.0 */

#define DT_DRV_COMPAT fulmine_watchdog

#include <zephyr/drivers/watchdog.h>
#include <zephyr/irq.h>

#include <fulmine/hal/board.h>

struct wdt_fulmine_data {
	struct wdt_timeout_cfg timeout;
	bool installed;
	bool running;
};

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
		return -EINVAL;
	}
	if (!resets(cfg) && cfg->callback == NULL) {
		return -ENOTSUP;
	}
	if (data->installed) {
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
		return -ENOTSUP;
	}
	if (data->running) {
		return -EBUSY;
	}
	if (!data->installed) {
		return -EINVAL;
	}
	data->running = true;
	fulmine_hal_watchdog_start(data->timeout.window.max, data->timeout.callback != NULL);
	return 0;
}

static int wdt_fulmine_disable(const struct device *dev)
{
	struct wdt_fulmine_data *data = dev->data;
	bool was_running = data->running;

	/* A bootloader may have left it running. */
	fulmine_hal_watchdog_stop();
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
	fulmine_hal_watchdog_feed();
	return 0;
}

static void wdt_fulmine_isr(const struct device *dev)
{
	const struct wdt_fulmine_data *data = dev->data;

	fulmine_hal_watchdog_irq_clear();
	if (!data->running || data->timeout.callback == NULL) {
		return;
	}
	if (!resets(&data->timeout)) {
		fulmine_hal_watchdog_feed();
	}
	data->timeout.callback(dev, 0);
}

static int wdt_fulmine_init(const struct device *dev)
{
	ARG_UNUSED(dev);
	IRQ_CONNECT(DT_INST_IRQN(0), DT_INST_IRQ(0, priority), wdt_fulmine_isr,
		    DEVICE_DT_INST_GET(0), 0);
	irq_enable(DT_INST_IRQN(0));
	return 0;
}

static DEVICE_API(wdt, wdt_fulmine_api) = {
	.setup = wdt_fulmine_setup,
	.disable = wdt_fulmine_disable,
	.install_timeout = wdt_fulmine_install_timeout,
	.feed = wdt_fulmine_feed,
};

static struct wdt_fulmine_data wdt_fulmine_data;

DEVICE_DT_INST_DEFINE(0, wdt_fulmine_init, NULL, &wdt_fulmine_data, NULL, PRE_KERNEL_1,
		      CONFIG_KERNEL_INIT_PRIORITY_DEVICE, &wdt_fulmine_api);
