/* SPDX-License-Identifier: Apache-2.0 */
/*
 * Runs the cases of tests/support/networks.py: each is a whole model in a section CASE, and its
 * input in a section DATA. A line of output is an errno, and then the outputs in hexadecimal.
 */
#include <stdio.h>

#include <fulmine/hal/power.h>
#include <fulmine/nn.h>
#include <fulmine/port/store.h>
#include <fulmine/update.h>

#ifndef MAX_OUTPUTS
#define MAX_OUTPUTS 16384
#endif

struct data {
	uint8_t pixels;
	uint8_t harts;
	uint8_t software : 1;
	uint8_t always_switch : 1;
	uint8_t l2_sixteenths : 5; /* of `spare_l2`, to lend */
	uint8_t strip_lines;       /* 0 for all at once */
	int16_t values[];
};

static struct fulmine_nn nn;
static int16_t outputs[MAX_OUTPUTS];
static uint8_t spare_l2[128 * 1024 - sizeof(outputs)];

#ifdef SCAN_OFFSET
/* The runtime calls this in every step, so here is a chance to copy both RAMs into flash. */
void fulmine_power_set_mode(unsigned int mode)
{
	static uint32_t calls;
	static uint32_t offset = SCAN_OFFSET;

	if (calls++ % SCAN_EVERY == 0 &&
	    offset + FULMINE_L2_SIZE + FULMINE_L1_SIZE <= FULMINE_FLASH_SIZE) {
		fulmine_store_flash_write(offset, (void *)FULMINE_L2_BASE, FULMINE_L2_SIZE);
		offset += FULMINE_L2_SIZE;
		/* As a control, in a run of its own: L1 passes through L2. */
		if (SCAN_L1) {
			fulmine_store_flash_write(offset, (void *)FULMINE_L1_BASE, FULMINE_L1_SIZE);
			offset += FULMINE_L1_SIZE;
		}
	}
	fulmine_hal_power_set_mode(mode);
}

/* The port has these in the same file. Nothing here sleeps. */
void fulmine_cluster_hold(void)
{
}

void fulmine_cluster_release(void)
{
}
#endif

static int run(const void *bytes, size_t length, const struct data *data)
{
	const struct fulmine_nn_options options = {
		.harts = data->harts,
		.software = data->software,
		.always_switch = data->always_switch,
		.l2 = spare_l2,
		.l2_bytes = sizeof(spare_l2) / 16 * data->l2_sixteenths,
	};
	struct fulmine_model model;
	int error = fulmine_model_open(&model, bytes, length);

	error = error != 0 ? error : fulmine_nn_load(&nn, &model, &options);
	for (uint32_t row = 0, lines; error == 0 && row < nn.input.height; row += lines) {
		size_t at = row * nn.input.width * nn.input.channels;

		lines = nn.input.height - row;
		lines = data->strip_lines != 0 && data->strip_lines < lines ? data->strip_lines
									    : lines;
		error = data->pixels
				? fulmine_nn_feed_pixels(&nn, (uint8_t *)data->values + at, lines)
				: fulmine_nn_feed_samples(&nn, data->values + at, lines);
	}
	return error != 0 ? error : fulmine_nn_run(&nn, outputs, MAX_OUTPUTS);
}

int main(void)
{
	struct fulmine_model cases;
	const void *bytes;
	size_t length, unused;

	if (fulmine_update_open_model(&cases) != 0) {
		return 1;
	}
	for (uint32_t i = 0; (bytes = fulmine_model_section(&cases, "CASE", i, &length)); i++) {
		int error = run(bytes, length, fulmine_model_section(&cases, "DATA", i, &unused));

		printf("%d ", error);
		for (uint32_t output = 0; error == 0 && output < nn.outputs; output++) {
			printf("%04x", (uint16_t)outputs[output]);
		}
#ifdef PRINT_CLIPPED
		printf("%04x", (uint16_t)nn.clipped); /* as one more output */
#endif
		printf("\n");
	}
	return 0;
}
