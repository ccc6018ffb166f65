/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Zephyr's adc_context.h takes an interrupt for every sampling. The uDMA stores a whole sequence
 * in one job, so this driver does that unless the sequence has a callback.
 */

#define DT_DRV_COMPAT fulmine_adc

#include <zephyr/kernel.h>

#include <fulmine/drivers/adc.h>
#include <fulmine/hal/adc.h>
#include <fulmine/sleep.h>

#define BASE DT_INST_REG_ADDR(0)

#define MICROSECOND_MILLIHERTZ 1000000000U

static K_SEM_DEFINE(lock, 1, 1);
static K_SEM_DEFINE(finished, 0, 1);

static struct {
	uint32_t job;
	/* Whether the job is that of fulmine_adc_start(). */
	bool streaming;

	/* The adc_read() in progress. */
	struct adc_sequence sequence;
	struct adc_sequence_options options;
	size_t frame_size;
	uint32_t frames_per_job;
	uint16_t index;
#ifdef CONFIG_ADC_ASYNC
	bool asynchronous;
	struct k_poll_signal *signal;
#endif
} adc;

static int start_job(void *samples, uint32_t frames)
{
	int error = fulmine_hal_adc_start(samples, frames);

	adc.job = fulmine_hal_job_last(BASE);
	return error;
}

/* At full speed the job is done already, so the interrupt is enabled only for a real wait. */
static int await_job(k_timeout_t timeout)
{
	k_timepoint_t end = sys_timepoint_calc(timeout);

	while (!fulmine_hal_job_done(BASE, adc.job)) {
		fulmine_hal_job_irq_enable(BASE, FULMINE_JOB_IRQ_ENABLE_ONE);
		if (fulmine_sleep_on(&finished, sys_timepoint_timeout(end)) != 0) {
			return -EAGAIN;
		}
	}
	return 0;
}

static int start_sampling(void)
{
	return start_job((uint8_t *)adc.sequence.buffer + adc.index * adc.frame_size,
			 adc.frames_per_job);
}

/* Takes a finished job of the sequence. -EINPROGRESS if it has started another. */
static int continue_sequence(const struct device *dev)
{
	if (fulmine_hal_adc_collect(adc.job, NULL) < adc.frames_per_job) {
		return -ENODATA;
	}
	if (adc.options.callback == NULL) {
		return 0;
	}
	enum adc_action action = adc.options.callback(dev, &adc.sequence, adc.index);

	if (action == ADC_ACTION_FINISH ||
	    (action != ADC_ACTION_REPEAT && adc.index++ == adc.options.extra_samplings)) {
		return 0;
	}
	int error = start_sampling();

	return error != 0 ? error : -EINPROGRESS;
}

static bool is_period(uint32_t interval_us)
{
	uint32_t period = MICROSECOND_MILLIHERTZ / fulmine_hal_adc_rate_millihertz();

	/* Rounded either way. */
	return interval_us == period || interval_us == period + 1;
}

static int start_sequence(const struct adc_sequence *sequence)
{
	uint32_t channels = fulmine_hal_adc_channels();

	adc.sequence = *sequence;
	adc.options = (struct adc_sequence_options){0};
	if (sequence->options != NULL) {
		adc.options = *sequence->options;
		adc.sequence.options = &adc.options;
	}
	if (channels == 0) {
		return -ENODEV;
	}
	if ((sequence->resolution != 16 && sequence->resolution != 32) || sequence->channels == 0 ||
	    find_msb_set(sequence->channels) > channels) {
		return -EINVAL;
	}
	if (sequence->oversampling != 0 ||
	    (adc.options.interval_us != 0 && !is_period(adc.options.interval_us))) {
		return -ENOTSUP;
	}
	uint32_t frames = 1U + adc.options.extra_samplings;

	adc.frame_size = POPCOUNT(sequence->channels) * sequence->resolution / 8;
	if (sequence->buffer_size < frames * adc.frame_size) {
		return -ENOMEM;
	}
	adc.frames_per_job = adc.options.callback != NULL ? 1 : frames;
	adc.index = 0;
	fulmine_hal_adc_enable(sequence->channels, sequence->resolution == 32);
	return start_sampling();
}

static int adc_fulmine_read(const struct device *dev, const struct adc_sequence *sequence)
{
	k_sem_take(&lock, K_FOREVER);
	int error = start_sequence(sequence);

	if (error == 0) {
		do {
			await_job(K_FOREVER);
			error = continue_sequence(dev);
		} while (error == -EINPROGRESS);
	}
	k_sem_give(&lock);
	return error;
}

#ifdef CONFIG_ADC_ASYNC
static void continue_in_background(struct k_work *work)
{
	int result = -EINPROGRESS;

	if (!adc.asynchronous) {
		return;
	}
	while (result == -EINPROGRESS && fulmine_hal_job_done(BASE, adc.job)) {
		result = continue_sequence(DEVICE_DT_INST_GET(0));
	}
	if (result == -EINPROGRESS) {
		fulmine_hal_job_irq_enable(BASE, FULMINE_JOB_IRQ_ENABLE_ONE);
		return;
	}
	adc.asynchronous = false;
	if (adc.signal != NULL) {
		k_poll_signal_raise(adc.signal, result);
	}
	k_sem_give(&lock);
}

static K_WORK_DEFINE(background, continue_in_background);

static int adc_fulmine_read_async(const struct device *dev, const struct adc_sequence *sequence,
				  struct k_poll_signal *signal)
{
	k_sem_take(&lock, K_FOREVER);
	int error = start_sequence(sequence);

	if (error != 0) {
		k_sem_give(&lock);
		return error;
	}
	adc.signal = signal;
	adc.asynchronous = true;
	k_work_submit(&background);
	return 0;
}
#endif /* CONFIG_ADC_ASYNC */

static void adc_fulmine_isr(const void *unused)
{
	ARG_UNUSED(unused);
	fulmine_hal_job_irq_enable(BASE, 0);
	fulmine_hal_job_irq_clear(BASE);
	k_sem_give(&finished);
#ifdef CONFIG_ADC_ASYNC
	if (adc.asynchronous) {
		k_work_submit(&background);
	}
#endif
}

static int adc_fulmine_channel_setup(const struct device *dev, const struct adc_channel_cfg *cfg)
{
	uint32_t channels = fulmine_hal_adc_channels();

	if (channels == 0) {
		return -ENODEV;
	}
	/* The samples are the input's own numbers, with no analogue stage to set. */
	if (cfg->channel_id >= channels || cfg->gain != ADC_GAIN_1 ||
	    cfg->reference != ADC_REF_INTERNAL || cfg->acquisition_time != ADC_ACQ_TIME_DEFAULT) {
		return -EINVAL;
	}
	return 0;
}

uint32_t fulmine_adc_channels(const struct device *dev)
{
	return fulmine_hal_adc_channels();
}

uint32_t fulmine_adc_rate_millihertz(const struct device *dev)
{
	return fulmine_hal_adc_rate_millihertz();
}

size_t fulmine_adc_descriptor(const struct device *dev, void *descriptor, size_t size)
{
	/* Reading it takes a pair of registers. */
	k_sched_lock();
	size_t length = fulmine_hal_adc_descriptor(descriptor, size);

	k_sched_unlock();
	return length;
}

int fulmine_adc_start(const struct device *dev, uint64_t channels, int16_t *samples,
		      uint32_t frames)
{
	if (fulmine_hal_adc_channels() == 0) {
		return -ENODEV;
	}
	k_sem_take(&lock, K_FOREVER);
	fulmine_hal_adc_enable(channels, false);
	int error = start_job(samples, frames);

	adc.streaming = error == 0;
	if (error != 0) {
		k_sem_give(&lock);
	}
	return error;
}

int fulmine_adc_wait(const struct device *dev, k_timeout_t timeout, uint64_t *first)
{
	if (!adc.streaming) {
		return -EINVAL;
	}
	if (await_job(timeout) != 0) {
		return -EAGAIN;
	}
	int frames = fulmine_hal_adc_collect(adc.job, first);

	adc.streaming = false;
	k_sem_give(&lock);
	return frames;
}

static int adc_fulmine_init(const struct device *dev)
{
	IRQ_CONNECT(DT_INST_IRQN(0), DT_INST_IRQ(0, priority), adc_fulmine_isr, NULL, 0);
	irq_enable(DT_INST_IRQN(0));
	return 0;
}

static DEVICE_API(adc, adc_fulmine_api) = {
	.channel_setup = adc_fulmine_channel_setup,
	.read = adc_fulmine_read,
#ifdef CONFIG_ADC_ASYNC
	.read_async = adc_fulmine_read_async,
#endif
};

DEVICE_DT_INST_DEFINE(0, adc_fulmine_init, NULL, NULL, NULL, POST_KERNEL, CONFIG_ADC_INIT_PRIORITY,
		      &adc_fulmine_api);
