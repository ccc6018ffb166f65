/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * @brief What the Fulmine ADC offers beyond Zephyr's ADC API.
 *
 * The ADC plays the run's input at the input's own rate. A frame is one sample of each chosen
 * channel, lowest first. Frames wait in a FIFO, so one read goes on where the last one ended.
 *
 * With adc_read(), a resolution of 8 to 16 gives `int16_t` samples, and one of up to 32 `int32_t`.
 * They saturate, and have a sign if the channel is differential or the resolution is 16 or 32.
 * `interval_us` is 0 or the input's period, and the buffer must be in L2, as variables and stacks
 * are. At the end of the input it gives -ENODATA, and -ENODEV if the run has none. The calls below
 * add channels 32 to 63, and tell how many frames a last, short read stored.
 *
 * At 16 and 32 bits only a differential channel reaches the whole reference, because of that sign.
 * An EEG recording's microvolts, before any amplifier, follow from the step in
 * fulmine_adc_descriptor().
 */

#ifndef FULMINE_DRIVERS_ADC_H_
#define FULMINE_DRIVERS_ADC_H_

#include <zephyr/drivers/adc.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The input's channels; 0 if the run has no input. */
uint32_t fulmine_adc_channels(const struct device *dev);

/** The input's frames in 1,000 seconds. */
uint32_t fulmine_adc_rate_millihertz(const struct device *dev);

/** Copies up to @p size bytes of what the sensor says of itself, and returns the whole length. */
size_t fulmine_adc_descriptor(const struct device *dev, void *descriptor, size_t size);

/**
 * Starts to fill a buffer, and holds the ADC until fulmine_adc_wait() gives other than -EAGAIN.
 *
 * @param channels A mask. Bits past the input's channels are ignored.
 * @retval 0 Started.
 * @retval -ENODEV The run has no input.
 * @retval -EINVAL No frame or no channel.
 * @retval -EFAULT The buffer is not in L2.
 */
int fulmine_adc_start(const struct device *dev, uint64_t channels, int16_t *samples,
		      uint32_t frames);

/**
 * Waits for the buffer of fulmine_adc_start().
 *
 * @param first If not NULL, gets the index of the first frame, which jumps after a loss.
 * @return The frames stored, fewer than asked at the end of the input.
 * @retval -EAGAIN The time-out came first. Call again.
 * @retval -EINVAL Nothing was started.
 */
int fulmine_adc_wait(const struct device *dev, k_timeout_t timeout, uint64_t *first);

#ifdef __cplusplus
}
#endif

#endif /* FULMINE_DRIVERS_ADC_H_ */
