/* SPDX-License-Identifier: Apache-2.0 */
#include "dot.h"

#include <fulmine/port/cluster.h>

#include "factor.h"
#include "pixels.h"
#include "tasks.h"

/* A word has four weights, and the inner loop makes four outputs of two pixels. */
#define LANES  4
#define PIXELS 2

/* The products of one sum. */
static uint64_t depth_of(const struct nn_step *step)
{
	const struct fulmine_nn_layer *layer = step->work->layer;

	return (uint64_t)(step->inputs.count / step->groups) * layer->rows.taps *
	       layer->columns.taps;
}

static uint64_t words_of(const struct nn_step *step)
{
	return (depth_of(step) + LANES - 1) / LANES;
}

uint64_t fulmine_nn_patch_bytes(const struct nn_step *step)
{
	if (step->work->layer->engine == NN_DEPTHWISE) {
		return nn_whole_blocks(sizeof(int16_t) * (uint64_t)step->plane_height *
				       step->plane_width);
	}
	return nn_min(step->height * step->width, PIXELS) * LANES * sizeof(int16_t) *
	       words_of(step);
}

uint64_t fulmine_nn_dot_weights_bytes(const struct nn_step *step)
{
	if (step->work->layer->engine == NN_DEPTHWISE) {
		return step->outputs.count * depth_of(step);
	}
	return (uint64_t)step->groups * nn_parts(step->outputs.count / step->groups, LANES) *
	       LANES * LANES * words_of(step);
}

/* An exact layer of several chunks keeps its sums in 32 bits, behind those that it rounds. */
static bool carries(const struct nn_step *step)
{
	return step->work->layer->exactness != NN_INEXACT && step->work->chunks > 1;
}

static uint64_t rounded_bytes(const struct nn_step *step)
{
	return nn_whole_blocks((uint64_t)step->outputs.count * step->height * step->width *
			       sizeof(int16_t));
}

uint64_t fulmine_nn_sums_bytes(const struct nn_step *step)
{
	return rounded_bytes(step) * (carries(step) ? 3 : 1);
}

/* Goes through the tile's pixels in order, for the channels of one group. */
struct walk {
	const struct nn_task *task;
	int32_t channel;
	int32_t channels;
	int32_t first_run; /* the channels that lie in the first one's brick */
	int32_t words;
	int32_t row;
	int32_t column;
	struct nn_range rows;    /* of the kernel, that lie inside the source */
	struct nn_cursor cursor; /* at the first of them */
};

static void enter_row(struct walk *walk)
{
	const struct nn_step *step = walk->task->step;
	const struct nn_axis *axis = &step->work->layer->rows;
	int32_t top = step->top + walk->row * axis->step;

	walk->rows = nn_inside(top, 1, step->work->source->height, axis->taps);
	if (walk->rows.count > 0) {
		walk->cursor = nn_cursor_at(&step->span, walk->task->raw, walk->channel,
					    top + walk->rows.first);
	}
}

/* One place of every channel. */
static inline int16_t *pick_channels(const struct walk *walk, const struct nn_span *span,
				     int16_t *to, const int16_t *from)
{
	int32_t stride = span->brick_rows * span->width;
	int32_t run = walk->first_run;

	for (int32_t left = walk->channels;;) {
		to = nn_pick(to, from, stride, run);
		if ((left -= run) == 0) {
			return to;
		}
		from += span->bands.count * span->brick_bytes / 2 -
			((int32_t)span->brick_channels - run) * stride;
		run = nn_min(left, span->brick_channels);
	}
}

/* Every four values become a word of their low bytes and a word of their high ones. */
static void split_bytes(fulmine_i8x4 *patch, int32_t words)
{
	const fulmine_i8x4 lows = {0, 2, 4, 6}, highs = {1, 3, 5, 7};

	for (const fulmine_i8x4 *end = patch + 2 * words; patch < end; patch += 2) {
		fulmine_i8x4 first = patch[0], second = patch[1];

		patch[0] = fulmine_shuffle2_b(second, lows, first);
		patch[1] = fulmine_shuffle2_b(second, highs, first);
	}
}

/* What the next pixel's kernel covers, by row, column and channel. */
static __attribute__((noinline)) void take_patch(struct walk *walk, fulmine_i8x4 *patch)
{
	const struct nn_step *step = walk->task->step;
	const struct nn_span *span = &step->span;
	const struct nn_axis *axis = &step->work->layer->columns;
	int32_t left = axis->first + walk->column * axis->step;
	struct nn_range columns = nn_inside(left, 1, span->width, axis->taps);
	int32_t line = axis->taps * walk->channels;
	int16_t *to = (int16_t *)patch;
	int16_t *start = to + walk->rows.first * line + columns.first * walk->channels;
	struct nn_cursor cursor = walk->cursor;

	for (int32_t rows = columns.count > 0 ? walk->rows.count : 0; rows > 0; start += line) {
		const int16_t *from = cursor.row + left + columns.first;

		to = nn_zeros(to, start);
		if (walk->channels == 1) {
			to = nn_pick(to, from, 1, columns.count);
		} else {
			for (const int16_t *end = from + columns.count; from < end; from++) {
				to = pick_channels(walk, span, to, from);
			}
		}
		if (--rows > 0) {
			nn_cursor_down(span, &cursor, 1);
		}
	}
	nn_zeros(to, (int16_t *)patch + LANES * walk->words);
	split_bytes(patch, walk->words);
	if (++walk->column == step->width && walk->row + 1 < step->height) {
		walk->column = 0;
		walk->row++;
		enter_row(walk);
	}
}

/* Some outputs of two pixels, which may be the same one. */
struct product {
	const fulmine_i8x4 *patches[PIXELS];
	const fulmine_i8x4 *weights;
	const struct fulmine_nn_scale *scales;
	int32_t words;
	int32_t outputs;
	int16_t *sums;
	uint32_t *carried;
	int32_t next; /* from the first pixel's sum to the second's */
	int32_t area;
	int32_t half;
	int32_t shift;
	bool adds;
};

/* Bytes, because there is no instruction for halves by bytes, and weights are not widened. */
#define ACCUMULATE(pixel, n)                                                                       \
	low##pixel##n = fulmine_sdotusp_b((fulmine_u8x4)low, w##n, low##pixel##n);                 \
	high##pixel##n =                                                                           \
		exactness == NN_EXACT_OF_BYTES ? 0 : fulmine_sdotsp_b(high, w##n, high##pixel##n)
#define ACCUMULATE_ALL(pixel)                                                                      \
	do {                                                                                       \
		fulmine_i8x4 low = pixel[0], high = pixel[1];                                      \
		ACCUMULATE(pixel, 0);                                                              \
		ACCUMULATE(pixel, 1);                                                              \
		ACCUMULATE(pixel, 2);                                                              \
		ACCUMULATE(pixel, 3);                                                              \
		pixel += 2;                                                                        \
	} while (0)
#define START(n)        int32_t lowa##n = half, higha##n = 0, lowb##n = half, highb##n = 0
#define WHOLE(pixel, n) ((uint32_t)high##pixel##n * 256 + low##pixel##n)
#define STORE(n)                                                                                   \
	if (exactness == NN_INEXACT) {                                                             \
		store(y + n * area, next, adds, (higha##n + (lowa##n >> 8)) >> shift,              \
		      (highb##n + (lowb##n >> 8)) >> shift);                                       \
	} else if (carrying) {                                                                     \
		carry(carried + n * area, next, adds, WHOLE(a, n), WHOLE(b, n));                   \
	} else {                                                                                   \
		struct nn_factor factor = nn_factor_of(scales[n]);                                 \
                                                                                                   \
		y[n * area] = nn_requantised(WHOLE(a, n), factor);                                 \
		y[n * area + next] = nn_requantised(WHOLE(b, n), factor);                          \
	}

static inline __attribute__((always_inline)) void store(int16_t *y, int32_t next, bool adds,
							int32_t a, int32_t b)
{
	if (__builtin_expect(adds, false)) {
		a += y[0];
		b += y[next];
	}
	y[0] = fulmine_clip(a, 16);
	y[next] = fulmine_clip(b, 16);
}

static inline __attribute__((always_inline)) void carry(uint32_t *y, int32_t next, bool adds,
							uint32_t a, uint32_t b)
{
	if (adds) {
		a += y[0];
		b += y[next];
	}
	y[0] = a;
	y[next] = b;
}

/* The inner loop needs every register, so all else is read from `product` when it is needed. */
static inline __attribute__((always_inline)) void
multiply(volatile struct product *product, enum nn_exactness exactness, bool carrying)
{
	const fulmine_i8x4 *w = product->weights;

	do {
		const fulmine_i8x4 *a = product->patches[0], *b = product->patches[1];
		const fulmine_i8x4 *end = w + LANES * product->words;
		int32_t half = exactness == NN_INEXACT ? product->half : 0;

		START(0);
		START(1);
		START(2);
		START(3);
		do {
			fulmine_i8x4 w0 = w[0], w1 = w[1], w2 = w[2], w3 = w[3];

			ACCUMULATE_ALL(a);
			ACCUMULATE_ALL(b);
			w += LANES;
		} while (w != end);

		int16_t *y = product->sums;
		uint32_t *carried = carrying ? product->carried : NULL;
		int32_t area = product->area, next = product->next, shift = product->shift;
		int32_t outputs = product->outputs;
		const struct fulmine_nn_scale *scales = product->scales;
		bool adds = product->adds;

		STORE(0);
		if (outputs > 1) {
			STORE(1);
		}
		if (outputs > 2) {
			STORE(2);
		}
		if (outputs > 3) {
			STORE(3);
		}
		if (outputs <= LANES) {
			return;
		}
		product->sums = y + LANES * area;
		product->outputs = outputs - LANES;
		if (carrying) {
			product->carried = carried + LANES * area;
		} else if (exactness != NN_INEXACT) {
			product->scales = scales + LANES;
		}
	} while (true);
}

static void multiply_inexactly(volatile struct product *product)
{
	multiply(product, NN_INEXACT, false);
}

static void multiply_exactly(volatile struct product *product)
{
	multiply(product, NN_EXACT, false);
}

static void multiply_bytes(volatile struct product *product)
{
	multiply(product, NN_EXACT_OF_BYTES, false);
}

static void carry_exactly(volatile struct product *product)
{
	multiply(product, NN_EXACT, true);
}

static void carry_bytes(volatile struct product *product)
{
	multiply(product, NN_EXACT_OF_BYTES, true);
}

static uint32_t *carried_of(const struct nn_task *task)
{
	return (uint32_t *)task->sums + rounded_bytes(task->step) / sizeof(uint32_t);
}

static __attribute__((noinline)) void round_carried(const struct nn_task *task, unsigned int hart,
						    unsigned int harts)
{
	int32_t area = task->step->height * task->step->width;
	const uint32_t *carried = carried_of(task);

	for (int32_t map = hart; map < task->step->outputs.count; map += harts) {
		const struct nn_factor factor = nn_factor_of(task->scales[map]);

		for (int32_t at = map * area; at < (map + 1) * area; at++) {
			task->sums[at] = nn_requantised(carried[at], factor);
		}
	}
}

/* The harts share blocks of four outputs of two pixels, so that a dense layer keeps all busy. */
void fulmine_nn_dot(void *argument, unsigned int hart, unsigned int harts)
{
	const struct nn_task *task = argument;
	const struct nn_step *step = task->step;
	int32_t qf = step->work->layer->qf;
	int32_t exactness = step->work->layer->exactness;
	uint32_t *carried = carries(step) ? carried_of(task) : NULL;
	void (*kernel)(volatile struct product *) =
		exactness == NN_INEXACT ? multiply_inexactly
		: exactness == NN_EXACT ? (carried != NULL ? carry_exactly : multiply_exactly)
					: (carried != NULL ? carry_bytes : multiply_bytes);
	int32_t outputs = step->outputs.count / step->groups;
	int32_t area = step->height * step->width;
	int32_t blocks = nn_parts(outputs, LANES);
	int32_t pairs = nn_parts(area, PIXELS);
	int32_t all = step->groups * pairs * blocks;
	int32_t first = all * hart / harts;
	int32_t left = all * (hart + 1) / harts - first;
	int32_t block = first % blocks, pair = first / blocks % pairs;
	struct walk walk = {
		.task = task,
		.channels = step->inputs.count / step->groups,
		.words = words_of(step),
	};
	fulmine_i8x4 *patch =
		(fulmine_i8x4 *)task->planes + hart * nn_min(area, PIXELS) * 2 * walk.words;
	struct product product = {
		.patches = {patch},
		.words = walk.words,
		.area = area,
		.half = 1 << (qf - 1),
		.shift = qf - 8,
		.adds = !step->first,
	};

	for (int32_t group = first / blocks / pairs; left > 0; group++, pair = 0) {
		walk.channel = step->inputs.first + group * walk.channels;
		walk.first_run =
			nn_min(walk.channels, step->span.brick_channels -
						      walk.channel % step->span.brick_channels);
		walk.row = PIXELS * pair / step->width;
		walk.column = PIXELS * pair % step->width;
		enter_row(&walk);
		for (; pair < pairs && left > 0; pair++, block = 0) {
			int32_t count = nn_min(left, blocks - block);

			product.next = PIXELS * pair + 1 < area;
			product.patches[1] = patch + product.next * 2 * walk.words;
			take_patch(&walk, patch);
			if (product.next) {
				take_patch(&walk, patch + 2 * walk.words);
			}
			product.weights = (const fulmine_i8x4 *)task->weights +
					  (group * blocks + block) * LANES * walk.words;
			product.outputs = nn_min(LANES * count, outputs - LANES * block);
			product.sums = task->sums + (group * outputs + LANES * block) * area +
				       PIXELS * pair;
			product.scales = task->scales + group * outputs + LANES * block;
			if (carried != NULL) {
				product.carried = carried + (product.sums - task->sums);
			}
			kernel(&product);
			left -= count;
		}
	}
	if (carried != NULL && step->last) {
		if (harts > 1) {
			fulmine_cluster_barrier();
		}
		round_carried(task, hart, harts);
	}
}
