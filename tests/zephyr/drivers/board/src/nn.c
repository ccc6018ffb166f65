/* SPDX-License-Identifier: Apache-2.0 */

#include <zephyr/ztest.h>

#include <fulmine/drivers/nn.h>
#include <fulmine/l1.h>

/* Wider than the engine's line buffer, and with its output larger than L1. */
#define WIDTH   101
#define HEIGHT  60
#define INPUTS  2
#define OUTPUTS 5

static const struct device *const engine = DEVICE_DT_GET(DT_NODELABEL(hwce));
static const struct device *const software = DEVICE_DT_GET(DT_NODELABEL(software_nn));

static int16_t x[INPUTS][HEIGHT][WIDTH];
static int16_t y[OUTPUTS * HEIGHT * WIDTH];
static int16_t weights[OUTPUTS * INPUTS * 5 * 5];
static uint16_t packed[ARRAY_SIZE(weights)];

K_MSGQ_DEFINE(finished_jobs, sizeof(struct fulmine_nn_job *), 4, sizeof(void *));

ZTEST_SUITE(nn, NULL, NULL, NULL, NULL, NULL);

static int16_t random_bits(unsigned int bits)
{
	static uint32_t seed;

	seed = seed * 1664525U + 1013904223U;
	return (int32_t)seed >> (32 - bits);
}

/* Random operands, scaled so that a few outputs saturate. */
static struct fulmine_convolution random_layer(unsigned int size, unsigned int bits)
{
	for (size_t i = 0; i < sizeof(x) / sizeof(int16_t); i++) {
		((int16_t *)x)[i] = random_bits(15);
	}
	ARRAY_FOR_EACH(weights, i)
	{
		weights[i] = random_bits(bits);
	}
	memset(y, 0, sizeof(y));
	zassert_ok(fulmine_convolution_pack(packed, weights, OUTPUTS, INPUTS, size, bits));
	return (struct fulmine_convolution){
		.x = &x[0][0][0],
		.inputs = INPUTS,
		.height = HEIGHT,
		.width = WIDTH,
		.weights = packed,
		.size = size,
		.weight_bits = bits,
		.qf = bits - 1,
		.y = y,
		.outputs = OUTPUTS,
		.constant = 3,
	};
}

/* The arithmetic as docs/reference/hwce.md defines it. */
static int16_t expected(const struct fulmine_convolution *layer, int output, int row, int column)
{
	const int taps = layer->size * layer->size;
	int64_t pixel = layer->constant;

	for (int input = 0; input < INPUTS; input++) {
		const int16_t *filter = weights + (output * INPUTS + input) * taps;
		int64_t sum = 1 << (layer->qf - 1);

		for (int tap = 0; tap < taps; tap++) {
			sum += filter[tap] *
			       x[input][row + tap / layer->size][column + tap % layer->size];
		}
		pixel = CLAMP(pixel + (sum >> layer->qf), INT16_MIN, INT16_MAX);
	}
	return pixel;
}

static void assert_output(const struct fulmine_convolution *layer)
{
	const int width = WIDTH - layer->size + 1;
	const int pixels = width * (HEIGHT - layer->size + 1);

	/* Every seventh pixel meets each row and each column, and keeps the test short. */
	for (int i = 0; i < OUTPUTS * pixels; i += 7) {
		zassert_equal(y[i], expected(layer, i / pixels, i % pixels / width, i % width),
			      "pixel %d", i);
	}
	zassert_equal(y[OUTPUTS * pixels], 0);
}

ZTEST(nn, test_every_filter_size_and_weight_width)
{
	const struct device *const devices[] = {engine, software};

	ARRAY_FOR_EACH(devices, i)
	{
		const struct fulmine_nn_caps caps = fulmine_nn_get_caps(devices[i]);

		zassert_equal(caps.accelerated, devices[i] == engine);
		for (unsigned int size = 3; size <= 5; size += 2) {
			for (unsigned int bits = 4; bits <= 16; bits *= 2) {
				const struct fulmine_convolution layer = random_layer(size, bits);

				zassert_true(caps.filter_sizes & BIT(size));
				zassert_true(caps.weight_bits & BIT(bits));
				zassert_ok(fulmine_nn_convolve(devices[i], &layer));
				assert_output(&layer);
			}
		}
	}
}

static void note(const struct device *dev, struct fulmine_nn_job *job, int status)
{
	job->user_data = INT_TO_POINTER(status);
	zassert_ok(k_msgq_put(&finished_jobs, &job, K_NO_WAIT));
}

static void expect(const struct fulmine_nn_job *job, int status)
{
	struct fulmine_nn_job *finished;

	zassert_ok(k_msgq_get(&finished_jobs, &finished, K_SECONDS(30)));
	zassert_equal_ptr(finished, job);
	zassert_equal(POINTER_TO_INT(job->user_data), status);
}

ZTEST(nn, test_jobs_run_in_order_and_call_back_once)
{
	struct fulmine_nn_job first = {.layer = random_layer(5, 8), .callback = note};
	struct fulmine_nn_job second = first;

	first.layer.constant = -1000;
	zassert_ok(fulmine_nn_submit(software, &first));
	zassert_ok(fulmine_nn_submit(engine, &second));
	zassert_equal(fulmine_nn_submit(engine, &second), -EBUSY);
	expect(&first, 0);
	expect(&second, 0);
	assert_output(&second.layer);

	zassert_ok(fulmine_nn_submit(engine, &first));
	expect(&first, 0);
	assert_output(&first.layer);
	zassert_equal(k_msgq_num_used_get(&finished_jobs), 0);
}

ZTEST(nn, test_bad_layers_and_a_full_l1)
{
	const struct fulmine_convolution good = random_layer(3, 16);
	struct fulmine_nn_job job = {.layer = good};

	zassert_equal(fulmine_nn_submit(engine, &job), -EINVAL);
	job.callback = note;
	job.layer.size = 7;
	zassert_equal(fulmine_nn_submit(engine, &job), -ENOTSUP);
	job.layer = good;
	job.layer.weight_bits = 200;
	zassert_equal(fulmine_nn_convolve(software, &job.layer), -ENOTSUP);
	job.layer = good;
	job.layer.width = 2;
	zassert_equal(fulmine_nn_convolve(engine, &job.layer), -EINVAL);

	void *all = fulmine_l1_alloc(fulmine_l1_available());

	job.layer = good;
	zassert_ok(fulmine_nn_submit(engine, &job));
	expect(&job, -ENOMEM);
	fulmine_l1_free(all);
}
