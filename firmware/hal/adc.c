/* SPDX-License-Identifier: Apache-2.0 */
#include <fulmine/hal/adc.h>

#include <string.h>

#define ADC(name) (FULMINE_ADC_BASE + FULMINE_ADC_##name)

size_t fulmine_hal_adc_descriptor(void *descriptor, size_t size)
{
	size_t length = fulmine_hal_read(ADC(DESCRIPTOR_LENGTH));
	size_t wanted = length < size ? length : size;

	for (size_t at = 0; at < wanted; at += 4) {
		fulmine_hal_write(ADC(DESCRIPTOR_OFFSET), at);

		uint32_t word = fulmine_hal_read(ADC(DESCRIPTOR_DATA));

		memcpy((uint8_t *)descriptor + at, &word, wanted - at < 4 ? wanted - at : 4);
	}
	return length;
}

void fulmine_hal_adc_enable(uint64_t channels, bool wide)
{
	fulmine_hal_write(ADC(SELECT(0)), (uint32_t)channels);
	fulmine_hal_write(ADC(SELECT(1)), channels >> 32);
	fulmine_hal_write(ADC(CONTROL),
			  FULMINE_ADC_CONTROL_ENABLE | (wide ? FULMINE_ADC_CONTROL_WIDE : 0));
}

void fulmine_hal_adc_disable(void)
{
	fulmine_hal_write(ADC(CONTROL), 0);
}

int fulmine_hal_adc_start(void *samples, uint32_t frames)
{
	fulmine_hal_write(ADC(ADDRESS), (uintptr_t)samples);
	fulmine_hal_write(ADC(FRAMES), frames);
	fulmine_hal_write(ADC(START), 1);
	return fulmine_hal_job_error(FULMINE_ADC_BASE);
}

uint32_t fulmine_hal_adc_collect(uint32_t job, uint64_t *first)
{
	fulmine_hal_job_wait(FULMINE_ADC_BASE, job);
	if (first != NULL) {
		*first = fulmine_hal_read64(ADC(FIRST(0)));
	}
	return fulmine_hal_read(ADC(STORED));
}
