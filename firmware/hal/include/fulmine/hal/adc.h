/* SPDX-License-Identifier: Apache-2.0 */
/* The uDMA's ADC. A frame is one sample of every channel. Its jobs are as in job.h. */
#ifndef FULMINE_HAL_ADC_H
#define FULMINE_HAL_ADC_H

#include <fulmine/hal/job.h>
#include <fulmine/regs/adc.h>

/** 0 if the run has no input. */
static inline uint32_t fulmine_hal_adc_channels_at(uintptr_t base)
{
	return fulmine_hal_read(base + FULMINE_ADC_CHANNELS);
}

static inline uint32_t fulmine_hal_adc_rate_millihertz_at(uintptr_t base)
{
	return fulmine_hal_read(base + FULMINE_ADC_RATE);
}

/** Copies up to `size` bytes of what the sensor says of itself, and returns the whole length. */
size_t fulmine_hal_adc_descriptor_at(uintptr_t base, void *descriptor, size_t size);

/** Starts sampling, or changes what later jobs store: a mask of channels, as int32 or int16. */
void fulmine_hal_adc_enable_at(uintptr_t base, uint64_t channels, bool wide);

void fulmine_hal_adc_disable_at(uintptr_t base);

/** Queues a buffer in L2 for the next frames. Errors as in job.h. */
int fulmine_hal_adc_start_at(uintptr_t base, void *samples, uint32_t frames);

/**
 * Once `job` is done, books the wait for it as idle time. The results are those of the last job
 * that finished, so collect each job before the next can.
 *
 * @param first If not NULL, gets the index of the first frame, which jumps after a loss.
 * @return The frames stored: fewer than asked at the end of the input.
 */
uint32_t fulmine_hal_adc_collect_at(uintptr_t base, uint32_t job, uint64_t *first);

/* The same for the chip's own. */
static inline uint32_t fulmine_hal_adc_channels(void)
{
	return fulmine_hal_adc_channels_at(FULMINE_ADC_BASE);
}

static inline uint32_t fulmine_hal_adc_rate_millihertz(void)
{
	return fulmine_hal_adc_rate_millihertz_at(FULMINE_ADC_BASE);
}

static inline size_t fulmine_hal_adc_descriptor(void *descriptor, size_t size)
{
	return fulmine_hal_adc_descriptor_at(FULMINE_ADC_BASE, descriptor, size);
}

static inline void fulmine_hal_adc_enable(uint64_t channels, bool wide)
{
	fulmine_hal_adc_enable_at(FULMINE_ADC_BASE, channels, wide);
}

static inline void fulmine_hal_adc_disable(void)
{
	fulmine_hal_adc_disable_at(FULMINE_ADC_BASE);
}

static inline int fulmine_hal_adc_start(void *samples, uint32_t frames)
{
	return fulmine_hal_adc_start_at(FULMINE_ADC_BASE, samples, frames);
}

static inline uint32_t fulmine_hal_adc_collect(uint32_t job, uint64_t *first)
{
	return fulmine_hal_adc_collect_at(FULMINE_ADC_BASE, job, first);
}

#endif /* FULMINE_HAL_ADC_H */
