/* SPDX-License-Identifier: Apache-2.0 */

#include <errno.h>

#include <fulmine/drivers/adc.h>
#include <fulmine/port/power.h>
#include <fulmine/port/sensor.h>

static const struct device *const adc = DEVICE_DT_GET_ONE(fulmine_adc);

int fulmine_sensor_open(struct fulmine_sensor *sensor)
{
	sensor->channels = fulmine_adc_channels(adc);
	sensor->rate_millihertz = fulmine_adc_rate_millihertz(adc);
	if (sensor->channels == 0) {
		return -ENODEV;
	}
	return 0;
}

size_t fulmine_sensor_descriptor(void *descriptor, size_t size)
{
	return fulmine_adc_descriptor(adc, descriptor, size);
}

int fulmine_sensor_read(int16_t *samples, uint32_t frames, uint64_t *first)
{
	int result = fulmine_adc_start(adc, UINT64_MAX, samples, frames);

	if (result != 0) {
		return result;
	}
	fulmine_power_sleep();
	result = fulmine_adc_wait(adc, K_FOREVER, first);
	fulmine_power_wake();
	return result;
}
