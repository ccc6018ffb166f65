/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Zephyr's adc_context.h takes an interrupt for every sampling. The uDMA stores a whole sequence
 * in one job, so this driver does that unless the sequence has a callback.
 */

#define DT_DRV_COMPAT fulmine_adc

#include <zephyr/kernel.h>
#include <zephyr/logging/log.h>

#include <fulmine/drivers/adc.h>
#include <fulmine/hal/adc.h>
#include <fulmine/instance.h>
#include <fulmine/sleep.h>

LOG_MODULE_REGISTER(adc_fulmine, CONFIG_ADC_LOG_LEVEL);

#define MICROSECOND_MILLIHERTZ 1000000000U

struct adc_fulmine_config {
	uintptr_t base;
	void (*connect_irq)(void);
};

struct adc_fulmine_data {
	struct k_sem lock;
	struct k_sem finished;
	/* A bit for each channel that was set up so. */
	uint32_t differential;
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
	struct k_work background;
	const struct device *dev;
#endif
};

static uintptr_t base_of(const struct device *dev)
{
	return ((const struct adc_fulmine_config *)dev->config)->base;
}

static bool has_input(const struct device *dev)
{
	if (fulmine_adc_channels(dev) == 0) {
		LOG_ERR("%s: the run has no samples; give it --input", dev->name);
		return false;
	}
	return true;
}

static int start_job(const struct device *dev, void *samples, uint32_t frames)
{
	struct adc_fulmine_data *adc = dev->data;
	int error = fulmine_hal_adc_start_at(base_of(dev), samples, frames);

	adc->job = fulmine_hal_job_last(base_of(dev));
	return error;
}

/* At full speed the job is done already, so the interrupt is enabled only for a real wait. */
static int await_job(const struct device *dev, k_timeout_t timeout)
{
	struct adc_fulmine_data *adc = dev->data;
	k_timepoint_t end = sys_timepoint_calc(timeout);

	while (!fulmine_hal_job_done(base_of(dev), adc->job)) {
		fulmine_hal_job_irq_enable(base_of(dev), FULMINE_JOB_IRQ_ENABLE_ONE);
		if (fulmine_sleep_on(&adc->finished, sys_timepoint_timeout(end)) != 0) {
			return -EAGAIN;
		}
	}
	return 0;
}

static void *job_buffer(const struct adc_fulmine_data *adc)
{
	return (uint8_t *)adc->sequence.buffer + adc->index * adc->frame_size;
}

static bool is_wide(const struct adc_sequence *sequence)
{
	return sequence->resolution > 16;
}

/* The uDMA saturates to 16 or 32 bits with a sign. This narrows its samples to any other range. */
static void saturate(const struct adc_fulmine_data *adc)
{
	const struct adc_sequence *sequence = &adc->sequence;
	size_t channels = POPCOUNT(sequence->channels);
	int16_t *narrow = job_buffer(adc);
	int32_t *wide = job_buffer(adc);
	uint32_t left = sequence->channels;

	if (sequence->resolution % 16 == 0) {
		return;
	}
	for (size_t column = 0; column < channels; column++, left &= left - 1) {
		bool has_sign = (adc->differential & LSB_GET(left)) != 0;
		int32_t highest = BIT_MASK(sequence->resolution - has_sign);
		int32_t lowest = has_sign ? -highest - 1 : 0;

		for (size_t i = column; i < adc->frames_per_job * channels; i += channels) {
			if (is_wide(sequence)) {
				wide[i] = CLAMP(wide[i], lowest, highest);
			} else {
				narrow[i] = CLAMP(narrow[i], lowest, highest);
			}
		}
	}
}

static int start_sampling(const struct device *dev)
{
	struct adc_fulmine_data *adc = dev->data;

	return start_job(dev, job_buffer(adc), adc->frames_per_job);
}

/* Takes a finished job of the sequence. -EINPROGRESS if it has started another. */
static int continue_sequence(const struct device *dev)
{
	struct adc_fulmine_data *adc = dev->data;

	if (fulmine_hal_adc_collect_at(base_of(dev), adc->job, NULL) < adc->frames_per_job) {
		return -ENODATA;
	}
	saturate(adc);
	if (adc->options.callback == NULL) {
		return 0;
	}
	enum adc_action action = adc->options.callback(dev, &adc->sequence, adc->index);

	if (action == ADC_ACTION_FINISH ||
	    (action != ADC_ACTION_REPEAT && adc->index++ == adc->options.extra_samplings)) {
		return 0;
	}
	int error = start_sampling(dev);

	return error != 0 ? error : -EINPROGRESS;
}

static bool is_period(const struct device *dev, uint32_t interval_us)
{
	uint32_t period = MICROSECOND_MILLIHERTZ / fulmine_hal_adc_rate_millihertz_at(base_of(dev));

	/* Rounded either way. */
	return interval_us == period || interval_us == period + 1;
}

static int start_sequence(const struct device *dev, const struct adc_sequence *sequence)
{
	struct adc_fulmine_data *adc = dev->data;

	adc->sequence = *sequence;
	adc->options = (struct adc_sequence_options){0};
	if (sequence->options != NULL) {
		adc->options = *sequence->options;
		adc->sequence.options = &adc->options;
	}
	if (!has_input(dev)) {
		return -ENODEV;
	}
	if (!IN_RANGE(sequence->resolution, 8, 32)) {
		LOG_ERR("%s: the resolution is 8 to 32 bits", dev->name);
		return -EINVAL;
	}
	if (!IN_RANGE(find_msb_set(sequence->channels), 1, fulmine_adc_channels(dev))) {
		LOG_ERR("%s: the mask %#x does not suit the input's %u channels", dev->name,
			sequence->channels, fulmine_adc_channels(dev));
		return -EINVAL;
	}
	if (sequence->oversampling != 0 ||
	    (adc->options.interval_us != 0 && !is_period(dev, adc->options.interval_us))) {
		LOG_ERR("%s: it samples once in each period of the input", dev->name);
		return -ENOTSUP;
	}
	uint32_t frames = 1U + adc->options.extra_samplings;

	adc->frame_size = POPCOUNT(sequence->channels) *
			  (is_wide(sequence) ? sizeof(int32_t) : sizeof(int16_t));
	if (sequence->buffer_size < frames * adc->frame_size) {
		LOG_ERR("%s: the buffer needs %zu bytes", dev->name, frames * adc->frame_size);
		return -ENOMEM;
	}
	adc->frames_per_job = adc->options.callback != NULL ? 1 : frames;
	adc->index = 0;
	fulmine_hal_adc_enable_at(base_of(dev), sequence->channels, is_wide(sequence));
	return start_sampling(dev);
}

static int adc_fulmine_read(const struct device *dev, const struct adc_sequence *sequence)
{
	struct adc_fulmine_data *adc = dev->data;

	k_sem_take(&adc->lock, K_FOREVER);
	int error = start_sequence(dev, sequence);

	if (error == 0) {
		do {
			await_job(dev, K_FOREVER);
			error = continue_sequence(dev);
		} while (error == -EINPROGRESS);
	}
	k_sem_give(&adc->lock);
	return error;
}

#ifdef CONFIG_ADC_ASYNC
static void continue_in_background(struct k_work *work)
{
	struct adc_fulmine_data *adc = CONTAINER_OF(work, struct adc_fulmine_data, background);
	const struct device *dev = adc->dev;
	int result = -EINPROGRESS;

	if (!adc->asynchronous) {
		return;
	}
	while (result == -EINPROGRESS && fulmine_hal_job_done(base_of(dev), adc->job)) {
		result = continue_sequence(dev);
	}
	if (result == -EINPROGRESS) {
		fulmine_hal_job_irq_enable(base_of(dev), FULMINE_JOB_IRQ_ENABLE_ONE);
		return;
	}
	adc->asynchronous = false;
	if (adc->signal != NULL) {
		k_poll_signal_raise(adc->signal, result);
	}
	k_sem_give(&adc->lock);
}

static int adc_fulmine_read_async(const struct device *dev, const struct adc_sequence *sequence,
				  struct k_poll_signal *signal)
{
	struct adc_fulmine_data *adc = dev->data;

	k_sem_take(&adc->lock, K_FOREVER);
	int error = start_sequence(dev, sequence);

	if (error != 0) {
		k_sem_give(&adc->lock);
		return error;
	}
	adc->signal = signal;
	adc->asynchronous = true;
	k_work_submit(&adc->background);
	return 0;
}
#endif /* CONFIG_ADC_ASYNC */

static void adc_fulmine_isr(const struct device *dev)
{
	struct adc_fulmine_data *adc = dev->data;

	fulmine_hal_job_irq_enable(base_of(dev), 0);
	fulmine_hal_job_irq_clear(base_of(dev));
	k_sem_give(&adc->finished);
#ifdef CONFIG_ADC_ASYNC
	if (adc->asynchronous) {
		k_work_submit(&adc->background);
	}
#endif
}

static int adc_fulmine_channel_setup(const struct device *dev, const struct adc_channel_cfg *cfg)
{
	struct adc_fulmine_data *adc = dev->data;

	if (!has_input(dev)) {
		return -ENODEV;
	}
	if (cfg->channel_id >= fulmine_adc_channels(dev)) {
		LOG_ERR("%s: the input has no channel %u", dev->name, cfg->channel_id);
		return -EINVAL;
	}
	/* The samples are the input's own numbers, with no analogue stage to set. */
	if (cfg->gain != ADC_GAIN_1 || cfg->reference != ADC_REF_INTERNAL ||
	    cfg->acquisition_time != ADC_ACQ_TIME_DEFAULT) {
		LOG_ERR("%s: a channel has ADC_GAIN_1, ADC_REF_INTERNAL and ADC_ACQ_TIME_DEFAULT",
			dev->name);
		return -EINVAL;
	}
	WRITE_BIT(adc->differential, cfg->channel_id, cfg->differential);
	return 0;
}

uint32_t fulmine_adc_channels(const struct device *dev)
{
	return fulmine_hal_adc_channels_at(base_of(dev));
}

uint32_t fulmine_adc_rate_millihertz(const struct device *dev)
{
	return fulmine_hal_adc_rate_millihertz_at(base_of(dev));
}

size_t fulmine_adc_descriptor(const struct device *dev, void *descriptor, size_t size)
{
	/* Reading it takes a pair of registers. */
	k_sched_lock();
	size_t length = fulmine_hal_adc_descriptor_at(base_of(dev), descriptor, size);

	k_sched_unlock();
	return length;
}

int fulmine_adc_start(const struct device *dev, uint64_t channels, int16_t *samples,
		      uint32_t frames)
{
	struct adc_fulmine_data *adc = dev->data;

	if (!has_input(dev)) {
		return -ENODEV;
	}
	k_sem_take(&adc->lock, K_FOREVER);
	fulmine_hal_adc_enable_at(base_of(dev), channels, false);
	int error = start_job(dev, samples, frames);

	adc->streaming = error == 0;
	if (error != 0) {
		k_sem_give(&adc->lock);
	}
	return error;
}

int fulmine_adc_wait(const struct device *dev, k_timeout_t timeout, uint64_t *first)
{
	struct adc_fulmine_data *adc = dev->data;

	if (!adc->streaming) {
		return -EINVAL;
	}
	if (await_job(dev, timeout) != 0) {
		return -EAGAIN;
	}
	int frames = fulmine_hal_adc_collect_at(base_of(dev), adc->job, first);

	adc->streaming = false;
	k_sem_give(&adc->lock);
	return frames;
}

static int adc_fulmine_init(const struct device *dev)
{
	struct adc_fulmine_data *adc = dev->data;
	const struct adc_fulmine_config *config = dev->config;

	k_sem_init(&adc->lock, 1, 1);
	k_sem_init(&adc->finished, 0, 1);
#ifdef CONFIG_ADC_ASYNC
	k_work_init(&adc->background, continue_in_background);
	adc->dev = dev;
#endif
	config->connect_irq();
	return 0;
}

/* Zephyr keeps the reference with the operations, so each instance has its own. */
#define ADC_FULMINE_DEFINE(inst)                                                                   \
	BUILD_ASSERT(IN_RANGE(DT_INST_PROP(inst, vref_mv), 1, UINT16_MAX),                         \
		     "vref-mv is out of range");                                                   \
	FULMINE_IRQ_CONNECTOR_DEFINE(inst, adc_fulmine_isr)                                        \
	static DEVICE_API(adc, api_##inst) = {                                                     \
		.channel_setup = adc_fulmine_channel_setup,                                        \
		.read = adc_fulmine_read,                                                          \
		.ref_internal = DT_INST_PROP(inst, vref_mv),                                       \
		IF_ENABLED(CONFIG_ADC_ASYNC, (.read_async = adc_fulmine_read_async, ))};           \
	static const struct adc_fulmine_config config_##inst = {                                   \
		.base = DT_INST_REG_ADDR(inst),                                                    \
		.connect_irq = FULMINE_IRQ_CONNECTOR(inst),                                        \
	};                                                                                         \
	static struct adc_fulmine_data data_##inst;                                                \
	DEVICE_DT_INST_DEFINE(inst, adc_fulmine_init, NULL, &data_##inst, &config_##inst,          \
			      POST_KERNEL, CONFIG_ADC_INIT_PRIORITY, &api_##inst);

DT_INST_FOREACH_STATUS_OKAY(ADC_FULMINE_DEFINE)
