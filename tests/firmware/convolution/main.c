/* SPDX-License-Identifier: Apache-2.0 */
/* Runs the layers of cases.h in software, in tiles, and straight from L1; prints checksums. */
#include <stdio.h>

#include <fulmine/l1.h>
#include <fulmine/port/cluster.h>
#include <fulmine/port/convolution.h>

static const struct test_case {
	uint16_t inputs, outputs, height, width, size, bits, qf, padding, start;
	uint32_t free_l1;
} cases[] = {
#include "cases.h"
};

enum {
	FROM_CONSTANT,
	FROM_Y_IN,
	IN_PLACE
};

static int16_t memory[80000];
static uint32_t counter;

/* The test computes the same sequence. */
static int16_t *drawn(int16_t *values, size_t count, unsigned int bits)
{
	for (size_t i = 0; i < count; i++) {
		counter++;
		values[i] = (int32_t)(counter * counter * 2654435761u + counter * 40503u) >>
			    (32 - bits);
	}
	return values + count;
}

static uint32_t checksum(const int16_t *values, size_t count)
{
	uint32_t sum = 0;

	for (size_t i = 0; i < count; i++) {
		sum += (uint16_t)values[i] * (2 * i + 1);
	}
	return sum;
}

static int in_software(const struct fulmine_convolution *layer)
{
	struct fulmine_convolution checked;
	int error = fulmine_convolution_check(layer, &checked);

	if (error == 0) {
		fulmine_cluster_run(fulmine_convolution_software, &checked, FULMINE_CLUSTER_HARTS);
	}
	return error;
}

static int on_the_engine(const struct fulmine_convolution *layer)
{
	int error = fulmine_convolution_start(layer);

	return error < 0 ? error : fulmine_convolution_wait();
}

static void run(const struct test_case *c, int16_t *x,
		int (*method)(const struct fulmine_convolution *))
{
	uint32_t x_line = c->width + c->padding;
	uint32_t y_line = x_line - c->size + 1;
	uint32_t y_map = y_line * (c->height - c->size + 1);
	size_t y_count = c->outputs * y_map;

	counter = 0;

	int16_t *weights = drawn(x, c->inputs * c->height * x_line, 16);
	int16_t *y_in = drawn(weights, c->outputs * c->inputs * c->size * c->size, c->bits);
	int16_t *y = drawn(y_in, y_count, 16);
	uint16_t *packed = (uint16_t *)drawn(y, y_count, 16);
	struct fulmine_convolution layer = {
		x,
		c->inputs,
		c->height,
		c->width,
		{c->padding ? x_line : 0, 0},
		packed,
		c->size,
		c->bits,
		c->qf,
		c->start == FROM_CONSTANT ? NULL
		: c->start == IN_PLACE    ? y
					  : y_in,
		y,
		c->outputs,
		{c->padding ? y_line : 0, 0},
		-77,
	};
	int error =
		fulmine_convolution_pack(packed, weights, c->outputs, c->inputs, c->size, c->bits);

	error = error < 0 ? error : method(&layer);
	printf(" %d:%08lx", error, (unsigned long)checksum(y, y_count));
}

int main(void)
{
	for (const struct test_case *c = cases; c < cases + sizeof(cases) / sizeof(cases[0]); c++) {
		run(c, memory, in_software);
		if (c->free_l1 == 0) {
			void *l1 = fulmine_l1_alloc(fulmine_l1_available());

			run(c, l1, on_the_engine);
			fulmine_l1_free(l1);
		} else {
			void *taken = fulmine_l1_alloc(fulmine_l1_available() - c->free_l1);

			run(c, memory, fulmine_convolution_tiled);
			fulmine_l1_free(taken);
		}
		printf("\n");
	}
	return 0;
}
