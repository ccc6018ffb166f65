/* SPDX-License-Identifier: Apache-2.0 */

/* Does the same work at three operating points, with a sleep after each. */

#include <zephyr/kernel.h>

#include <fulmine/drivers/clock_control.h>
#include <fulmine/region.h>

static const struct device *const power = DEVICE_DT_GET_ONE(fulmine_power);

static struct operating_point {
	const char *name;
	struct fulmine_clock_config config;
} points[] = {
	{"cry-cnn-sw at 0.8 V", {FULMINE_MODE_CRY_CNN_SW, 800}},
	{"sw at 0.8 V", {FULMINE_MODE_SW, 800}},
	{"sw at 1.2 V", {FULMINE_MODE_SW, 1200}},
};

static void work(void)
{
	for (volatile int i = 0; i < 100000; i++) {
	}
}

int main(void)
{
	ARRAY_FOR_EACH_PTR(points, point)
	{
		uint32_t hertz;

		if (clock_control_configure(power, NULL, &point->config) != 0 ||
		    clock_control_get_rate(power, NULL, &hertz) != 0) {
			printk("Cannot set %s\n", point->name);
			return 1;
		}
		printk("%s: %u MHz\n", point->name, hertz / 1000000);
		FULMINE_REGION(point->name) {
			work();
		}

		/* L1 is empty, so the kernel may switch the cluster off. */
		k_msleep(100);
	}
	return 0;
}
