/* SPDX-License-Identifier: Apache-2.0 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <fulmine/conv.h>
#include <fulmine/regs/hwce.h>
#include <fulmine/regs/job.h>
#include <fulmine/regs/power.h>

#include "constants.h"
#include "core.h"

#define DEPTH     2
#define MAX_LANES FULMINE_CONV_MAX_MAPS
#define NO_SLOT   UINT32_MAX

/* Strides of 0 would otherwise let one job hold the host for hours. */
#define MAX_JOB_PIXELS (1u << 24)

#define FIRST_REGISTER FULMINE_HWCE_Y_SIZE
#define REGISTERS      ((FULMINE_HWCE_LINE_BUFFER - FIRST_REGISTER) / 4 + 1)
#define RESERVED_BITS  0xe000 /* of CONFIG */

#define REGISTER(words, name)    ((words)[(FULMINE_HWCE_##name - FIRST_REGISTER) / 4])
#define PART(words, name, field) FIELD(REGISTER(words, name), FULMINE_HWCE_##name##_##field)

/* The features of x, or of one lane of y. */
struct maps {
	uint32_t width;
	uint32_t height;
	uint32_t count;
	uint32_t line_stride;
	uint32_t feature_stride;
};

struct job {
	struct maps x_maps;
	struct maps y_maps;
	uint32_t x;
	uint32_t weights;
	uint32_t y_in[MAX_LANES];  /* 0 for the constant */
	uint32_t y_out[MAX_LANES]; /* 0 for a lane that is left out */
	uint32_t size;
	uint32_t weight_stride;
	uint32_t config;
	uint16_t constant;
};

struct hwce {
	uint32_t sync_mode;
	uint32_t registers[REGISTERS];
	struct job queue[DEPTH];
};

static uint32_t lanes_of(const struct job *job)
{
	return 1u << FIELD(job->config, FULMINE_HWCE_CONFIG_VECTOR);
}

static uint64_t passes(const struct job *job)
{
	return (uint64_t)job->x_maps.count * job->y_maps.count;
}

static struct job decode(const uint32_t *words)
{
	uint32_t size = PART(words, CONFIG, FILTER) == FULMINE_HWCE_FILTER_SIZE3 ? 3 : 5;
	uint32_t width = PART(words, LINE_BUFFER, LENGTH);
	struct job job = {
		.x_maps = {width, PART(words, X_FEATURE, LENGTH), PART(words, FEATURES, INPUTS),
			   PART(words, X_LINE, STRIDE), PART(words, X_FEATURE, STRIDE)},
		.y_maps = {width - (size - 1), PART(words, Y_FEATURE, LENGTH),
			   PART(words, FEATURES, OUTPUTS), PART(words, Y_LINE, STRIDE),
			   PART(words, Y_FEATURE, STRIDE)},
		.x = REGISTER(words, X),
		.weights = REGISTER(words, WEIGHTS),
		.size = size,
		.weight_stride = PART(words, CONFIG, WEIGHT_STRIDE),
		.config = REGISTER(words, CONFIG),
		.constant = PART(words, LINE_BUFFER, CONSTANT),
	};

	for (uint32_t lane = 0; lane < MIN(lanes_of(&job), MAX_LANES); lane++) {
		job.y_out[lane] = REGISTER(words, Y_OUT(MAX_LANES - 1 - lane));
		if (job.y_out[lane] != 0 && !(job.config & FULMINE_HWCE_CONFIG_NO_Y_IN)) {
			job.y_in[lane] = REGISTER(words, Y_IN(MAX_LANES - 1 - lane));
		}
	}
	return job;
}

static bool shape_suits(const struct job *job, const uint32_t *words)
{
	const struct maps *x = &job->x_maps;
	const struct maps *y = &job->y_maps;

	return x->width >= job->size && x->width <= HWCE_LINE_PIXELS && y->height > 0 &&
	       x->height == y->height + job->size - 1 &&
	       PART(words, X_LINE, LENGTH) == DIV_UP(x->width, 2) &&
	       PART(words, Y_LINE, LENGTH) == DIV_UP(y->width, 2) && passes(job) > 0 &&
	       passes(job) * x->width * x->height <= MAX_JOB_PIXELS;
}

/* From the first byte to just after the last. */
static uint64_t extent(const struct maps *maps)
{
	return (uint64_t)(maps->count - 1) * maps->feature_stride +
	       (uint64_t)(maps->height - 1) * maps->line_stride + maps->width * sizeof(int16_t);
}

static uint64_t weights_extent(const struct job *job)
{
	return (passes(job) - 1) * job->weight_stride + job->size * job->size * sizeof(int16_t);
}

static bool maps_suit(const struct fulmine_chip *chip, uint32_t address, const struct maps *maps)
{
	return engines_reach(chip, address, extent(maps)) &&
	       (address | maps->line_stride | maps->feature_stride) % 2 == 0;
}

static bool buffers_suit(const struct fulmine_chip *chip, const struct job *job)
{
	bool has_y_in = !(job->config & FULMINE_HWCE_CONFIG_NO_Y_IN);
	bool has_output = false;

	for (size_t lane = 0; lane < MAX_LANES; lane++) {
		if (job->y_out[lane] == 0) {
			continue;
		}
		if (!maps_suit(chip, job->y_out[lane], &job->y_maps) ||
		    (has_y_in && !maps_suit(chip, job->y_in[lane], &job->y_maps))) {
			return false;
		}
		has_output = true;
	}
	return has_output && maps_suit(chip, job->x, &job->x_maps) &&
	       engines_reach(chip, job->weights, weights_extent(job)) &&
	       (job->weights | job->weight_stride) % 2 == 0;
}

static bool check(struct device *device, const struct job *job, const uint32_t *words)
{
	if (lanes_of(job) > MAX_LANES || PART(words, CONFIG, FILTER) > FULMINE_HWCE_FILTER_SIZE3) {
		return job_fail(device, FULMINE_JOB_ERROR_CONFIG,
				"no such filter size or weight width");
	}
	if (device->chip->state->clock.power.mode == FULMINE_POWER_MODE_SW) {
		return job_fail(device, FULMINE_JOB_ERROR_MODE,
				"the operating mode does not offer HWCE");
	}
	if (!shape_suits(job, words)) {
		return job_fail(device, FULMINE_JOB_ERROR_LENGTH,
				"the shapes of x and y disagree, or are empty or too large");
	}
	if (!buffers_suit(device->chip, job)) {
		return job_fail(device, FULMINE_JOB_ERROR_ADDRESS,
				OUT_OF_REACH(device->chip, ", at even addresses"));
	}
	return true;
}

/* The words that move for a pixel that completes a window, with two pixels to a word. */
static double pixel_words(const struct job *job, bool reads_y)
{
	double words = 0.5;

	for (size_t lane = 0; lane < MAX_LANES; lane++) {
		words += job->y_out[lane] == 0 ? 0 : reads_y ? 1 : 0.5;
	}
	return words;
}

/* Loads the filter, then streams x. Only a pixel that completes a window moves any of y. */
static double pass_cycles(const struct job *job, bool reads_y)
{
	uint32_t inputs = job->x_maps.width * job->x_maps.height;
	uint32_t outputs = job->y_maps.width * job->y_maps.height;

	return DIV_UP(job->size * job->size, 2) + HWCE_PIPELINE_CYCLES + (inputs - outputs) +
	       outputs * fmax(1, pixel_words(job, reads_y) / HWCE_PORTS * HWCE_CONFLICT_FACTOR);
}

static struct area area_of(uint32_t address, const struct maps *maps)
{
	return (struct area){address,      maps->width * sizeof(int16_t),
			     maps->height, maps->line_stride,
			     maps->count,  maps->feature_stride};
}

static void claim(struct device *device, const struct job *job)
{
	races_claim(device, JOB_READS, area_of(job->x, &job->x_maps));
	races_claim(device, JOB_READS,
		    (struct area){job->weights, job->size * job->size * sizeof(int16_t),
				  (uint32_t)passes(job), .row_stride = job->weight_stride});
	for (size_t lane = 0; lane < MAX_LANES; lane++) {
		races_claim(device, JOB_READS, area_of(job->y_in[lane], &job->y_maps));
		races_claim(device, JOB_WRITES, area_of(job->y_out[lane], &job->y_maps));
	}
}

static void trigger(struct device *device)
{
	struct hwce *engine = device->state;
	struct job job = decode(engine->registers);

	if (!check(device, &job, engine->registers)) {
		return;
	}

	bool has_y_in = !(job.config & FULMINE_HWCE_CONFIG_NO_Y_IN);
	double first = pass_cycles(&job, has_y_in);
	double words =
		pixel_words(&job, has_y_in) + (job.x_maps.count - 1) * pixel_words(&job, true);
	double cycles =
		ceil(job.y_maps.count * (first + (job.x_maps.count - 1) * pass_cycles(&job, true)));

	engine->queue[job_slot(device)] = job;
	job_submit(device,
		   &(struct job_cost){
			   .name = job.size == 3 ? "3x3" : "5x5",
			   .cycles = (uint64_t)cycles,
			   .l1_words = (uint64_t)(words * job.y_maps.count * job.y_maps.width *
						  job.y_maps.height),
			   .unit = UNIT_HWCE,
			   .energy_pj =
				   HWCE_PJ * device->chip->state->clock.power.energy_scale * cycles,
		   });
	claim(device, &job);
}

/* A job works on copies of its buffers, which overlap just as those do. NULL where it has none. */
struct copies {
	uint8_t *x;
	uint8_t *weights;
	uint8_t *y_in[MAX_LANES];
	uint8_t *y_out[MAX_LANES];
};

struct buffer {
	uint64_t address;
	uint64_t length;
	uint8_t **copy;
};

static int by_address(const void *a, const void *b)
{
	uint64_t first = ((const struct buffer *)a)->address;
	uint64_t second = ((const struct buffer *)b)->address;

	return (first > second) - (first < second);
}

/* Packs them into the scratch buffer. y_out is read too, for the gaps between its lines. */
static void fetch(struct fulmine_chip *chip, const struct job *job, struct copies *copies)
{
	struct buffer buffers[2 + 2 * MAX_LANES] = {
		{job->x, extent(&job->x_maps), &copies->x},
		{job->weights, weights_extent(job), &copies->weights},
	};
	size_t count = 2;

	for (size_t lane = 0; lane < MAX_LANES; lane++) {
		if (job->y_in[lane] != 0) {
			buffers[count++] = (struct buffer){job->y_in[lane], extent(&job->y_maps),
							   &copies->y_in[lane]};
		}
		if (job->y_out[lane] != 0) {
			buffers[count++] = (struct buffer){job->y_out[lane], extent(&job->y_maps),
							   &copies->y_out[lane]};
		}
	}
	qsort(buffers, count, sizeof(buffers[0]), by_address);

	uint8_t *next = chip->scratch;
	uint64_t fetched = 0; /* the address that `next` stands for */

	for (const struct buffer *each = buffers; each < buffers + count; each++) {
		uint64_t from = MAX(fetched, each->address);

		fetched = MAX(from, each->address + each->length);
		*each->copy = next - (from - each->address);
		memory_read(chip, (uint32_t)from, next, (uint32_t)(fetched - from));
		next += fetched - from;
	}
}

static void run_feature(const struct copies *copies, const struct job *job, uint32_t feature)
{
	uint32_t offset = feature * job->y_maps.feature_stride;
	struct fulmine_conv_pass pass = {
		.width = job->y_maps.width,
		.height = job->y_maps.height,
		.x_stride = job->x_maps.line_stride,
		.size = job->size,
		.weight_bits = 16 / lanes_of(job),
		.y_stride = job->y_maps.line_stride,
		.y_constant = job->constant,
		.qf = FIELD(job->config, FULMINE_HWCE_CONFIG_QF),
		.is_unsigned = job->config & FULMINE_HWCE_CONFIG_UNSIGNED,
		.flip = !(job->config & FULMINE_HWCE_CONFIG_NO_FLIP),
	};

	for (uint32_t input = 0; input < job->x_maps.count; input++) {
		pass.x = copies->x + input * job->x_maps.feature_stride;
		pass.weights = copies->weights +
			       (feature * job->x_maps.count + input) * job->weight_stride;
		for (size_t lane = 0; lane < MAX_LANES; lane++) {
			uint8_t *out = copies->y_out[lane];
			uint8_t *in = input == 0 ? copies->y_in[lane] : out;

			pass.y_in[lane] = in != NULL ? in + offset : NULL;
			pass.y_out[lane] = out != NULL ? out + offset : NULL;
		}
		fulmine_conv(&pass);
	}
}

static void hwce_finish(struct device *device, uint32_t slot)
{
	struct fulmine_chip *chip = device->chip;
	const struct job *job = &((struct hwce *)device->state)->queue[slot];
	struct copies copies = {0};

	fetch(chip, job, &copies);
	for (uint32_t feature = 0; feature < job->y_maps.count; feature++) {
		run_feature(&copies, job, feature);
	}
	for (size_t lane = 0; lane < MAX_LANES; lane++) {
		if (job->y_out[lane] != 0) {
			memory_write(chip, job->y_out[lane], copies.y_out[lane],
				     (uint32_t)extent(&job->y_maps));
		}
	}
}

static void hwce_reset(struct device *device)
{
	memset(device->state, 0, sizeof(struct hwce));
}

static uint32_t *plain_register(struct hwce *engine, uint32_t offset)
{
	uint32_t index = (offset - FIRST_REGISTER) / 4;

	return index < REGISTERS                  ? &engine->registers[index]
	       : offset == FULMINE_HWCE_SYNC_MODE ? &engine->sync_mode
						  : NULL;
}

static bool hwce_read(struct device *device, uint32_t offset, uint32_t *value)
{
	const uint32_t *plain = plain_register(device->state, offset);
	const struct jobs *jobs = device->jobs;

	if (plain != NULL) {
		*value = *plain;
		return true;
	}
	jobs_observe(device);
	switch (offset) {
	case FULMINE_HWCE_ACQUIRE:
		*value = jobs_full(device) ? NO_SLOT : (uint8_t)(jobs->submitted + 1);
		return true;
	case FULMINE_HWCE_STATUS:
		*value = jobs->submitted - jobs->done;
		return true;
	case FULMINE_HWCE_RUNNING_JOB:
		*value = (uint8_t)(jobs->done + 1);
		return true;
	default:
		return false;
	}
}

static bool hwce_write(struct device *device, uint32_t offset, uint32_t value)
{
	uint32_t *plain = plain_register(device->state, offset);

	if (plain != NULL) {
		*plain = offset == FULMINE_HWCE_CONFIG ? value & ~RESERVED_BITS : value;
	} else if (offset == FULMINE_HWCE_TRIGGER) {
		trigger(device);
	} else if (offset == FULMINE_HWCE_SOFT_CLEAR) {
		jobs_drop(device);
		hwce_reset(device);
	} else {
		return false;
	}
	return true;
}

const struct device_type hwce_device = {
	.state_size = sizeof(struct hwce),
	.read = hwce_read,
	.write = hwce_write,
	.reset = hwce_reset,
	.power_down = hwce_reset,
	.engine = {.depth = DEPTH, .bus = BUS_ENGINE_PORTS, .finish = hwce_finish},
};
