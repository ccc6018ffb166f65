/* SPDX-License-Identifier: Apache-2.0 */

/* The reset itself is left to Zephyr's wdt_basic_api, which can carry on after one. */

#include <zephyr/drivers/hwinfo.h>
#include <zephyr/drivers/watchdog.h>
#include <zephyr/ztest.h>

#define TIMEOUT_MS 200

static const struct device *const watchdog = DEVICE_DT_GET(DT_ALIAS(watchdog0));
static K_SEM_DEFINE(barked, 0, 8);

static void bark(const struct device *dev, int channel)
{
	k_sem_give(&barked);
}

static const struct wdt_timeout_cfg warning = {
	.window.max = TIMEOUT_MS,
	.callback = bark,
	.flags = WDT_FLAG_RESET_NONE,
};

ZTEST_SUITE(watchdog, NULL, NULL, NULL, NULL, NULL);

ZTEST(watchdog, test_feeding_holds_off_the_callback)
{
	uint32_t cause;

	zassert_equal(wdt_install_timeout(watchdog, &warning), 0);
	zassert_ok(wdt_setup(watchdog, 0));
	for (int i = 0; i < 6; i++) {
		zassert_equal(k_sem_take(&barked, K_MSEC(TIMEOUT_MS / 4)), -EAGAIN);
		zassert_ok(wdt_feed(watchdog, 0));
	}
	for (int i = 0; i < 3; i++) {
		zassert_ok(k_sem_take(&barked, K_MSEC(2 * TIMEOUT_MS)));
	}
	zassert_ok(wdt_disable(watchdog));
	zassert_equal(k_sem_take(&barked, K_MSEC(2 * TIMEOUT_MS)), -EAGAIN);
	zassert_ok(hwinfo_get_reset_cause(&cause));
	zassert_equal(cause, RESET_POR);
}

ZTEST(watchdog, test_calls_out_of_order)
{
	const struct wdt_timeout_cfg windowed = {.window = {10, 20}, .flags = WDT_FLAG_RESET_SOC};

	zassert_equal(wdt_disable(watchdog), -EFAULT);
	zassert_equal(wdt_setup(watchdog, 0), -EINVAL);
	zassert_equal(wdt_feed(watchdog, 0), -EINVAL);
	zassert_equal(wdt_install_timeout(watchdog, &windowed), -EINVAL);
	zassert_equal(wdt_install_timeout(watchdog, &warning), 0);
	zassert_equal(wdt_install_timeout(watchdog, &warning), -ENOMEM);
	zassert_equal(wdt_setup(watchdog, WDT_OPT_PAUSE_IN_SLEEP), -ENOTSUP);
	zassert_ok(wdt_setup(watchdog, 0));
	zassert_equal(wdt_setup(watchdog, 0), -EBUSY);
	zassert_equal(wdt_install_timeout(watchdog, &warning), -EBUSY);
	zassert_ok(wdt_disable(watchdog));
}
