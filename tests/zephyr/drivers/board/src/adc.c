/* SPDX-License-Identifier: Apache-2.0 */

/* The input is read once, so each test starts at the frame where the last one stopped. */

#include <zephyr/ztest.h>

#include <fulmine/drivers/adc.h>

#define FRAMES    200
#define CHANNELS  40
#define PERIOD_US 1000

static const struct device *const adc = DEVICE_DT_GET_ONE(fulmine_adc);
static int16_t samples[2 * FRAMES];

ZTEST_SUITE(adc, NULL, NULL, NULL, NULL, NULL);

static struct adc_sequence sequence_of(uint32_t channels,
				       const struct adc_sequence_options *options)
{
	return (struct adc_sequence){
		.options = options,
		.channels = channels,
		.buffer = samples,
		.buffer_size = sizeof(samples),
		.resolution = 16,
	};
}

/* Frames of channels 1 and 4, in a row. */
static void assert_frames(size_t count)
{
	zassert_between_inclusive(samples[0], 1000, 1000 + FRAMES);
	for (size_t i = 0; i < count; i++) {
		zassert_equal(samples[2 * i], samples[0] + i);
		zassert_equal(samples[2 * i + 1], samples[0] + i + 3000);
	}
}

ZTEST(adc, test_a_sequence_follows_the_one_before)
{
	const struct adc_sequence_options options = {.interval_us = PERIOD_US,
						     .extra_samplings = 9};
	struct adc_sequence sequence = sequence_of(BIT(1) | BIT(4), &options);

	zassert_ok(adc_read(adc, &sequence));
	assert_frames(10);

	int32_t wide;
	const struct adc_sequence single = {
		.channels = BIT(31),
		.buffer = &wide,
		.buffer_size = sizeof(wide),
		.resolution = 32,
	};

	zassert_ok(adc_read(adc, &single));
	zassert_equal(wide, 30000 + samples[0] + 10);
}

static enum adc_action repeat_once_then_stop(const struct device *dev,
					     const struct adc_sequence *sequence, uint16_t index)
{
	int *calls = sequence->options->user_data;

	if (++*calls == 1) {
		return ADC_ACTION_REPEAT;
	}
	return index == 2 ? ADC_ACTION_FINISH : ADC_ACTION_CONTINUE;
}

ZTEST(adc, test_asynchronous_with_a_callback)
{
	int calls = 0;
	const struct adc_sequence_options options = {
		.callback = repeat_once_then_stop,
		.user_data = &calls,
		.extra_samplings = 9,
	};
	const struct adc_sequence sequence = sequence_of(BIT(1) | BIT(4), &options);
	struct k_poll_signal signal = K_POLL_SIGNAL_INITIALIZER(signal);
	struct k_poll_event event =
		K_POLL_EVENT_INITIALIZER(K_POLL_TYPE_SIGNAL, K_POLL_MODE_NOTIFY_ONLY, &signal);

	memset(samples, 0, sizeof(samples));
	zassert_ok(adc_read_async(adc, &sequence, &signal));
	zassert_ok(k_poll(&event, 1, K_SECONDS(10)));
	zassert_ok(signal.result);
	zassert_equal(calls, 4);
	assert_frames(3);
	zassert_equal(samples[6], 0);
}

/* One sample of a channel that an overlay could describe so. */
static int32_t read_code(const struct adc_dt_spec *spec)
{
	union {
		int16_t narrow;
		int32_t wide;
	} code;
	struct adc_sequence sequence = {.buffer = &code, .buffer_size = sizeof(code)};

	zassert_ok(adc_channel_setup_dt(spec));
	zassert_ok(adc_sequence_init_dt(spec, &sequence));
	zassert_ok(adc_read_dt(spec, &sequence));
	return spec->resolution > 16 ? code.wide : code.narrow;
}

ZTEST(adc, test_codes_become_millivolts)
{
	static const struct {
		uint8_t channel, resolution;
		bool differential;
		int32_t lowest_mv, highest_mv;
	} cases[] = {
		/* Codes of 2,000 to 2,020 and of 20,000 to 20,020, against 3.3 V. */
		{2, 12, false, 1611, 1627},
		{2, 12, true, 3222, 3254},
		{20, 16, false, 1007, 1008},
		{20, 16, true, 2014, 2016},
		{20, 18, false, 251, 252},
		/* These saturate. */
		{5, 12, false, 3299, 3299},
		{3, 12, true, 3298, 3298},
	};

	ARRAY_FOR_EACH_PTR(cases, each)
	{
		const struct adc_dt_spec spec = {
			.dev = adc,
			.channel_id = each->channel,
			.channel_cfg_dt_node_exists = true,
			.channel_cfg = {.gain = ADC_GAIN_1,
					.reference = ADC_REF_INTERNAL,
					.channel_id = each->channel,
					.differential = each->differential},
			.resolution = each->resolution,
		};
		int32_t value = read_code(&spec);

		zassert_ok(adc_raw_to_millivolts_dt(&spec, &value));
		zassert_between_inclusive(value, each->lowest_mv, each->highest_mv, "%d mV", value);
	}
}

ZTEST(adc, test_each_column_saturates_to_its_own_range)
{
	const struct adc_sequence_options options = {.extra_samplings = 1};
	struct adc_sequence sequence = sequence_of(BIT(6) | BIT(7), &options);
	const struct adc_channel_cfg channel = {.gain = ADC_GAIN_1,
						.reference = ADC_REF_INTERNAL,
						.channel_id = 7,
						.differential = 1};

	sequence.resolution = 10;
	zassert_ok(adc_channel_setup(adc, &channel));
	zassert_ok(adc_read(adc, &sequence));
	zassert_mem_equal(samples, ((int16_t[]){1023, 511, 1023, 511}), 4 * sizeof(int16_t));
}

ZTEST(adc, test_bad_requests)
{
	struct adc_sequence_options options = {.interval_us = 2 * PERIOD_US};
	struct adc_sequence sequence = sequence_of(BIT(0), &options);
	struct adc_channel_cfg channel = {.gain = ADC_GAIN_1, .reference = ADC_REF_INTERNAL};

	zassert_equal(adc_read(adc, &sequence), -ENOTSUP);
	options = (struct adc_sequence_options){.extra_samplings = ARRAY_SIZE(samples)};
	zassert_equal(adc_read(adc, &sequence), -ENOMEM);
	sequence = sequence_of(0, NULL);
	zassert_equal(adc_read(adc, &sequence), -EINVAL);
	sequence = sequence_of(BIT(0), NULL);
	sequence.resolution = 33;
	zassert_equal(adc_read(adc, &sequence), -EINVAL);

	zassert_ok(adc_channel_setup(adc, &channel));
	channel.gain = ADC_GAIN_2;
	zassert_equal(adc_channel_setup(adc, &channel), -EINVAL);
	zassert_equal(fulmine_adc_start(adc, 1, (int16_t *)DT_REG_ADDR(DT_NODELABEL(l1)), 1),
		      -EFAULT);
	zassert_equal(fulmine_adc_wait(adc, K_NO_WAIT, NULL), -EINVAL);
}

/* Ztest runs tests in the order of their names, and this one uses up the input. */
ZTEST(adc, test_the_stream_to_its_end)
{
	const struct adc_sequence sequence = sequence_of(BIT(0), NULL);
	uint64_t first;

	zassert_equal(fulmine_adc_channels(adc), CHANNELS);
	zassert_equal(fulmine_adc_rate_millihertz(adc), 1000000000 / PERIOD_US);
	zassert_ok(fulmine_adc_start(adc, BIT64(32) | BIT64(39), samples, FRAMES));

	int frames = fulmine_adc_wait(adc, K_SECONDS(10), &first);

	zassert_equal(first + frames, FRAMES);
	zassert_equal(samples[2 * (frames - 1)], 32000 + FRAMES - 1);
	zassert_equal(samples[1], INT16_MAX);
	zassert_equal(adc_read(adc, &sequence), -ENODATA);
}
