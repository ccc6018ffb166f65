/* SPDX-License-Identifier: Apache-2.0 */
/*
 * A layer as a sequence of steps, each a few input maps of one tile. While the engine works on a
 * step, the DMA fetches the next one and stores the tile before.
 */
#include <fulmine/convolution.h>

#include <errno.h>

#include <fulmine/l1.h>
#include <fulmine/port/cluster.h>
#include <fulmine/port/convolution.h>

#define MAX_TILE_WIDTH 64   /* of x: the engine's line buffer */
#define LEFT_TO_OTHERS 4096 /* bytes of L1, as other threads may need the cipher meanwhile */

#define MIN(a, b) ((a) < (b) ? (a) : (b))

/* A position in the layer's output and inputs, or the extent of a step. */
struct box {
	uint32_t input;
	uint32_t output;
	uint32_t line;
	uint32_t column;
};

struct tiler {
	struct fulmine_convolution_engine engine;
	struct fulmine_convolution layer;
	struct box whole;
	struct box step;
	int16_t *operands[2]; /* x, then the weights */
	int16_t *results[2];
};

static size_t x_words(const struct tiler *tiler, const struct box *step)
{
	size_t margin = tiler->layer.size - 1;

	return step->input * (step->line + margin) * (step->column + margin);
}

static uint64_t operand_words(const struct tiler *tiler, const struct box *step)
{
	const struct fulmine_convolution *layer = &tiler->layer;
	size_t margin = layer->size - 1;

	return (uint64_t)step->input *
	       ((step->line + margin) * (step->column + margin) +
		fulmine_convolution_words(step->output, 1, layer->size, layer->weight_bits));
}

static uint64_t result_words(const struct box *step)
{
	return (uint64_t)step->output * step->line * step->column;
}

/*
 * Outputs and inputs are cut first, since fetching x again hides behind the engine's work, while
 * every cut between lines makes it fill its line buffer again. Returns the bytes needed, or 0.
 */
static size_t plan(struct tiler *tiler, size_t room)
{
	uint32_t lanes = 16 / tiler->layer.weight_bits;
	struct box *step = &tiler->step;

	*step = tiler->whole;
	step->column = MIN(step->column, MAX_TILE_WIDTH + 1u - tiler->layer.size);
	for (;;) {
		uint64_t bytes =
			2 * (operand_words(tiler, step) + result_words(step)) * sizeof(int16_t);

		if (bytes <= room) {
			return (size_t)bytes;
		} else if (step->output > lanes) {
			step->output = (step->output + 2 * lanes - 1) / (2 * lanes) * lanes;
		} else if (step->input > 1) {
			step->input = (step->input + 1) / 2;
		} else if (step->line > 1) {
			step->line = (step->line + 1) / 2;
		} else {
			return 0;
		}
	}
}

static bool count_on(uint32_t *position, uint32_t step, uint32_t whole)
{
	*position = *position + step < whole ? *position + step : 0;
	return *position != 0;
}

/* Returns false after the last step. */
static bool advance(const struct tiler *tiler, struct box *at)
{
	return count_on(&at->input, tiler->step.input, tiler->whole.input) ||
	       count_on(&at->output, tiler->step.output, tiler->whole.output) ||
	       count_on(&at->column, tiler->step.column, tiler->whole.column) ||
	       count_on(&at->line, tiler->step.line, tiler->whole.line);
}

static struct box extent_at(const struct tiler *tiler, const struct box *at)
{
	return (struct box){
		.input = MIN(tiler->step.input, tiler->whole.input - at->input),
		.output = MIN(tiler->step.output, tiler->whole.output - at->output),
		.line = MIN(tiler->step.line, tiler->whole.line - at->line),
		.column = MIN(tiler->step.column, tiler->whole.column - at->column),
	};
}

/* Where a tile of y begins in the layer, for its map `map`. */
static size_t y_offset(const struct tiler *tiler, const struct box *at, uint32_t map)
{
	const struct fulmine_strides *strides = &tiler->layer.y_strides;

	return (at->output + map) * strides->map + at->line * strides->line + at->column;
}

static fulmine_copy fetch(const struct tiler *tiler, const struct box *at, int16_t *operands,
			  int16_t *result)
{
	const struct fulmine_convolution *layer = &tiler->layer;
	struct box size = extent_at(tiler, at);
	size_t width = size.column + layer->size - 1;
	size_t height = size.line + layer->size - 1;
	size_t taps = layer->size * layer->size;
	size_t lanes = 16 / layer->weight_bits;

	for (uint32_t map = 0; at->input == 0 && layer->y_in != NULL && map < size.output; map++) {
		fulmine_copy_in_2d(result + map * size.line * size.column,
				   layer->y_in + y_offset(tiler, at, map),
				   size.column * sizeof(int16_t), size.line,
				   layer->y_strides.line * sizeof(int16_t));
	}
	for (uint32_t map = 0; map < size.input; map++) {
		fulmine_copy_in_2d(operands + map * width * height,
				   layer->x + (at->input + map) * layer->x_strides.map +
					   at->line * layer->x_strides.line + at->column,
				   width * sizeof(int16_t), height,
				   layer->x_strides.line * sizeof(int16_t));
	}
	return fulmine_copy_in_2d(
		operands + x_words(tiler, &size),
		layer->weights + (at->output / lanes * layer->inputs + at->input) * taps,
		size.input * taps * sizeof(uint16_t), (size.output + lanes - 1) / lanes,
		layer->inputs * taps * sizeof(uint16_t));
}

static int start(const struct tiler *tiler, const struct box *at, const int16_t *operands,
		 int16_t *result)
{
	struct fulmine_convolution tile = tiler->layer;
	struct box size = extent_at(tiler, at);

	tile.x = operands;
	tile.weights = (const uint16_t *)operands + x_words(tiler, &size);
	tile.y_in = at->input > 0 || tile.y_in != NULL ? result : NULL;
	tile.y = result;
	tile.inputs = size.input;
	tile.outputs = size.output;
	tile.width = size.column + tile.size - 1;
	tile.height = size.line + tile.size - 1;
	tile.x_strides = tile.y_strides = (struct fulmine_strides){0};
	return tiler->engine.start(tiler->engine.context, &tile);
}

static fulmine_copy store(const struct tiler *tiler, const struct box *at, const int16_t *result)
{
	struct box size = extent_at(tiler, at);
	fulmine_copy copy = 0;

	for (uint32_t map = 0; map < size.output; map++) {
		copy = fulmine_copy_out_2d(tiler->layer.y + y_offset(tiler, at, map),
					   result + map * size.line * size.column,
					   size.column * sizeof(int16_t), size.line,
					   tiler->layer.y_strides.line * sizeof(int16_t));
	}
	return copy;
}

/* Copies finish in order, so a fetch is done only once the buffer's last store is. */
static int run(const struct tiler *tiler)
{
	struct box next = {0};
	unsigned int operands = 0;
	unsigned int result = 0;
	fulmine_copy fetched = fetch(tiler, &next, tiler->operands[0], tiler->results[0]);
	fulmine_copy last = fetched;
	bool more = true;
	int error = 0;

	while (more && error == 0) {
		struct box now = next;

		fulmine_copy_wait(fetched);
		error = start(tiler, &now, tiler->operands[operands], tiler->results[result]);
		more = advance(tiler, &next);
		operands ^= 1;
		if (more) {
			last = fetched = fetch(tiler, &next, tiler->operands[operands],
					       tiler->results[result ^ 1]);
		}
		if (error == 0) {
			error = tiler->engine.wait(tiler->engine.context);
		}
		if (error == 0 && next.input == 0) {
			last = store(tiler, &now, tiler->results[result]);
			result ^= 1;
		}
	}
	fulmine_copy_wait(last);
	return error;
}

int fulmine_convolution_tiled_on(const struct fulmine_convolution *layer,
				 const struct fulmine_convolution_engine *engine)
{
	struct tiler tiler;

	tiler.engine = *engine;

	int error = fulmine_convolution_check(layer, &tiler.layer);

	if (error < 0) {
		return error;
	}
	tiler.whole = (struct box){layer->inputs, layer->outputs, layer->height - layer->size + 1,
				   layer->width - layer->size + 1};

	size_t room = fulmine_l1_available();
	int16_t *memory = fulmine_l1_alloc(plan(&tiler, room - MIN(room / 4, LEFT_TO_OTHERS)));

	if (memory == NULL) {
		return -ENOMEM;
	}
	for (size_t i = 0; i < 2; i++) {
		tiler.operands[i] = memory + i * (operand_words(&tiler, &tiler.step) +
						  result_words(&tiler.step));
		tiler.results[i] = tiler.operands[i] + operand_words(&tiler, &tiler.step);
	}
	error = run(&tiler);
	fulmine_l1_free(memory);
	return error;
}

static int start_on_port(const void *context, const struct fulmine_convolution *tile)
{
	(void)context;
	return fulmine_convolution_start(tile);
}

static int wait_on_port(const void *context)
{
	(void)context;
	return fulmine_convolution_wait();
}

int fulmine_convolution_tiled(const struct fulmine_convolution *layer)
{
	const struct fulmine_convolution_engine port = {start_on_port, wait_on_port, NULL};

	return fulmine_convolution_tiled_on(layer, &port);
}
