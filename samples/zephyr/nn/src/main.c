/* SPDX-License-Identifier: Apache-2.0 */

/* Finds the edges of a bright square with two Sobel filters, which 4-bit weights run at once. */

#include <stdlib.h>

#include <zephyr/kernel.h>

#include <fulmine/drivers/nn.h>

#define SIDE    10
#define FILTER  3
#define EDGES   (SIDE - FILTER + 1)
#define OUTPUTS 2

static const struct device *const nn = DEVICE_DT_GET(DT_CHOSEN(fulmine_nn));

static const int16_t sobel[OUTPUTS][FILTER * FILTER] = {
	{-1, 0, 1, -2, 0, 2, -1, 0, 1},
	{-1, -2, -1, 0, 0, 0, 1, 2, 1},
};

static int16_t image[SIDE][SIDE] = {[3 ... 6] = {[3 ... 6] = 100}};
static int16_t edges[OUTPUTS][EDGES][EDGES];

static char symbol(int across, int down)
{
	if (abs(across) == abs(down)) {
		return across == 0 ? '.' : '+';
	}
	return abs(across) > abs(down) ? '|' : '-';
}

int main(void)
{
	uint16_t packed[FILTER * FILTER];
	const struct fulmine_convolution layer = {
		.x = &image[0][0],
		.inputs = 1,
		.height = SIDE,
		.width = SIDE,
		.weights = packed,
		.size = FILTER,
		.weight_bits = 4,
		.y = &edges[0][0][0],
		.outputs = OUTPUTS,
	};
	int error = fulmine_convolution_pack(packed, &sobel[0][0], OUTPUTS, 1, FILTER, 4);

	if (error == 0) {
		error = fulmine_nn_convolve(nn, &layer);
	}
	if (error != 0) {
		printk("The layer failed: %d\n", error);
		return 1;
	}
	printk("Edges, found %s:\n",
	       fulmine_nn_get_caps(nn).accelerated ? "by HWCE" : "in software");
	for (int row = 0; row < EDGES; row++) {
		for (int column = 0; column < EDGES; column++) {
			printk("%c", symbol(edges[0][row][column], edges[1][row][column]));
		}
		printk("\n");
	}
	return 0;
}
