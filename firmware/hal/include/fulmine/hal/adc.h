/* SPDX-License-Identifier: Apache-2.0 */
/* The uDMA's ADC. A frame is one sample of every channel; jobs are those of FULMINE_ADC_BASE. */
#ifndef FULMINE_HAL_ADC_H
#define FULMINE_HAL_ADC_H

#include <fulmine/hal/job.h>
#include <fulmine/regs/adc.h>

/** 0 if the run has no input. */
static inline uint32_t fulmine_hal_adc_channels(void)
{
	return fulmine_hal_read(FULMINE_ADC_BASE + FULMINE_ADC_CHANNELS);
}

static inline uint32_t fulmine_hal_adc_rate_millihertz(void)
{
	return fulmine_hal_read(FULMINE_ADC_BASE + FULMINE_ADC_RATE);
}

/** Copies up to `size` bytes of what the sensor says of itself, and returns the whole length. */
size_t fulmine_hal_adc_descriptor(void *descriptor, size_t size);

/** Starts sampling, or changes what later jobs store: a mask of channels, as int32 or int16. */
void fulmine_hal_adc_enable(uint64_t channels, bool wide);

void fulmine_hal_adc_disable(void);

/** Queues a buffer in L2 for the next frames. Errors as in job.h. */
int fulmine_hal_adc_start(void *samples, uint32_t frames);

/**
 * Once `job` is done, books the wait for it as idle time. The results are those of the last job
 * that finished, so collect each job before the next can.
 *
 * @param first If not NULL, gets the index of the first frame, which jumps after a loss.
 * @return The frames stored: fewer than asked at the end of the input.
 */
uint32_t fulmine_hal_adc_collect(uint32_t job, uint64_t *first);

#endif /* FULMINE_HAL_ADC_H */
