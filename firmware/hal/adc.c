/* SPDX-License-Identifier: Apache-2.0 */
#include <fulmine/hal/adc.h>

#include <string.h>

size_t fulmine_hal_adc_descriptor_at(uintptr_t base, void *descriptor, size_t size)
{
	size_t length = fulmine_hal_read(base + FULMINE_ADC_DESCRIPTOR_LENGTH);
	size_t wanted = length < size ? length : size;

	for (size_t at = 0; at < wanted; at += 4) {
		fulmine_hal_write(base + FULMINE_ADC_DESCRIPTOR_OFFSET, at);

		uint32_t word = fulmine_hal_read(base + FULMINE_ADC_DESCRIPTOR_DATA);

		memcpy((uint8_t *)descriptor + at, &word, wanted - at < 4 ? wanted - at : 4);
	}
	return length;
}

void fulmine_hal_adc_enable_at(uintptr_t base, uint64_t channels, bool wide)
{
	fulmine_hal_write(base + FULMINE_ADC_SELECT(0), (uint32_t)channels);
	fulmine_hal_write(base + FULMINE_ADC_SELECT(1), channels >> 32);
	fulmine_hal_write(base + FULMINE_ADC_CONTROL,
			  FULMINE_ADC_CONTROL_ENABLE | (wide ? FULMINE_ADC_CONTROL_WIDE : 0));
}

void fulmine_hal_adc_disable_at(uintptr_t base)
{
	fulmine_hal_write(base + FULMINE_ADC_CONTROL, 0);
}

int fulmine_hal_adc_start_at(uintptr_t base, void *samples, uint32_t frames)
{
	fulmine_hal_write(base + FULMINE_ADC_ADDRESS, (uintptr_t)samples);
	fulmine_hal_write(base + FULMINE_ADC_FRAMES, frames);
	fulmine_hal_write(base + FULMINE_ADC_START, 1);
	return fulmine_hal_job_error(base);
}

uint32_t fulmine_hal_adc_collect_at(uintptr_t base, uint32_t job, uint64_t *first)
{
	fulmine_hal_job_wait(base, job);
	if (first != NULL) {
		*first = fulmine_hal_read64(base + FULMINE_ADC_FIRST(0));
	}
	return fulmine_hal_read(base + FULMINE_ADC_STORED);
}
