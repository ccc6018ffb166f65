/* SPDX-License-Identifier: Apache-2.0 */

/* Reads one of Renode's stock sensors with Zephyr's own driver for the part. */

#include <zephyr/drivers/sensor.h>
#include <zephyr/kernel.h>

static const struct device *const sensor = DEVICE_DT_GET(DT_NODELABEL(si7021));

int main(void)
{
	struct sensor_value temperature;
	struct sensor_value humidity;

	if (!device_is_ready(sensor) || sensor_sample_fetch(sensor) != 0 ||
	    sensor_channel_get(sensor, SENSOR_CHAN_AMBIENT_TEMP, &temperature) != 0 ||
	    sensor_channel_get(sensor, SENSOR_CHAN_HUMIDITY, &humidity) != 0) {
		printk("The sensor does not answer\n");
		return 1;
	}
	printk("Temperature: %d C\n",
	       (int)DIV_ROUND_CLOSEST(sensor_value_to_milli(&temperature), 1000));
	printk("Humidity: %d %%\n", (int)DIV_ROUND_CLOSEST(sensor_value_to_milli(&humidity), 1000));
	return 0;
}
