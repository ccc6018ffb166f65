/* SPDX-License-Identifier: Apache-2.0 */
#include <fulmine/port/sensor.h>

#include <errno.h>

#include <fulmine/hal/adc.h>
#include <fulmine/port/board.h>

int fulmine_sensor_open(struct fulmine_sensor *sensor)
{
	sensor->channels = fulmine_hal_adc_channels();
	sensor->rate_millihertz = fulmine_hal_adc_rate_millihertz();
	if (sensor->channels == 0) {
		return -ENODEV;
	}
	fulmine_hal_job_irq_enable(FULMINE_ADC_BASE, FULMINE_JOB_IRQ_ENABLE_ONE);
	fulmine_hal_adc_enable(UINT64_MAX, false);
	return 0;
}

size_t fulmine_sensor_descriptor(void *descriptor, size_t size)
{
	return fulmine_hal_adc_descriptor(descriptor, size);
}

int fulmine_sensor_read(int16_t *samples, uint32_t frames, uint64_t *first)
{
	int error = fulmine_hal_adc_start(samples, frames);

	if (error < 0) {
		return error;
	}

	uint32_t job = fulmine_hal_job_last(FULMINE_ADC_BASE);

	while (!fulmine_hal_job_done(FULMINE_ADC_BASE, job)) {
		fulmine_board_idle();
	}
	fulmine_hal_job_irq_clear(FULMINE_ADC_BASE);
	return (int)fulmine_hal_adc_collect(job, first);
}
