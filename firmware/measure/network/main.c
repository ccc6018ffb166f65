/* SPDX-License-Identifier: Apache-2.0 */
/*
 * `fulmine nn run --emulator`: the network in flash, on every input that the ADC plays.
 * src/fulmine/measure/network.py is the other side.
 *
 * The ADC has one channel. An input is a sample that is 1 for pixels, and then its values, line by
 * line. The answer is a line of the best classes, if they are asked for, and a line of the outputs,
 * in hexadecimal.
 */
#include <stdio.h>

#include <fulmine/nn.h>
#include <fulmine/port/sensor.h>
#include <fulmine/region.h>
#include <fulmine/settings.h>
#include <fulmine/update.h>

#define ARENA_BYTES (140 * 1024)
#define BEST        5

static struct fulmine_nn nn;
/* First a strip of the input, or later the outputs. The network gets the rest. */
static int16_t arena[ARENA_BYTES / sizeof(int16_t)];

static int feed(uint32_t strip_lines, bool pixels)
{
	int error = 0;

	for (uint32_t left = nn.input.height, lines; error == 0 && left > 0; left -= lines) {
		lines = left < strip_lines ? left : strip_lines;

		int values = fulmine_sensor_read(arena, lines * nn.input.width * nn.input.channels,
						 NULL);

		if (values < 0) {
			return values;
		}
		for (int i = 0; pixels && i < values; i++) {
			((uint8_t *)arena)[i] = arena[i];
		}
		FULMINE_REGION("input") {
			error = pixels ? fulmine_nn_feed_pixels(&nn, (uint8_t *)arena, lines)
				       : fulmine_nn_feed_samples(&nn, arena, lines);
		}
	}
	return error;
}

static int answer(size_t capacity, bool ranks)
{
	struct fulmine_nn_class best[BEST];
	int found = 0;

	FULMINE_REGION("inference") {
		found = fulmine_nn_classify(&nn, arena, capacity, best, ranks ? BEST : 0);
	}
	if (found < 0) {
		return found;
	}
	for (int i = 0; i < found; i++) {
		printf("%08lx", (unsigned long)best[i].index);
	}
	printf("\n");
	for (uint32_t i = 0; i < nn.outputs; i++) {
		printf("%04x", (uint16_t)arena[i]);
	}
	printf("\n");
	return 0;
}

int main(void)
{
	uint32_t lent_bytes = fulmine_settings_number("lent", 0);
	uint32_t values = (ARENA_BYTES - lent_bytes) / sizeof(arena[0]);
	uint32_t strip_lines = fulmine_settings_number("lines", 1);
	bool ranks = fulmine_settings_number("ranks", 0);
	const struct fulmine_nn_options options = {
		.l2 = arena + values,
		.l2_bytes = lent_bytes,
	};
	struct fulmine_sensor sensor;
	struct fulmine_model model;
	int error = fulmine_update_open_model(&model);

	error = error != 0 ? error : fulmine_nn_load(&nn, &model, &options);
	error = error != 0 ? error : fulmine_sensor_open(&sensor);
	while (error == 0 && fulmine_sensor_read(arena, 1, NULL) == 1) {
		error = feed(strip_lines, arena[0] != 0);
		error = error != 0 ? error : answer(values, ranks);
	}
	return -error;
}
