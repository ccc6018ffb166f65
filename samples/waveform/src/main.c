/* SPDX-License-Identifier: Apache-2.0 */

/* Name the shape of the ADC's signal, with a small 1D network that is linked in as a C array. */

#include <stdio.h>

#include <fulmine/nn.h>
#include <fulmine/port/sensor.h>

#define WINDOW  128
#define CLASSES 4

extern const uint8_t waveform_model[];
extern const size_t waveform_model_size;

static struct fulmine_nn nn;
static int16_t window[WINDOW];

static int classify(uint64_t first)
{
	struct fulmine_nn_class best;
	int16_t outputs[CLASSES];
	int result = fulmine_nn_feed_samples(&nn, window, nn.input.height);

	if (result == 0) {
		result = fulmine_nn_classify(&nn, outputs, CLASSES, &best, 1);
	}
	if (result < 0) {
		return result;
	}
	printf("sample %lu: %s, %u%%", (unsigned long)first, best.name,
	       (best.probability * 100 + FULMINE_NN_CERTAIN / 2) / FULMINE_NN_CERTAIN);
	if (nn.clipped > 0) {
		printf(", but %lu samples are clipped", (unsigned long)nn.clipped);
	}
	printf("\n");
	return 0;
}

int main(void)
{
	struct fulmine_sensor sensor;
	struct fulmine_model model;
	uint64_t first;
	int error = fulmine_model_open(&model, waveform_model, waveform_model_size);

	if (error == 0) {
		error = fulmine_nn_load(&nn, &model, NULL);
	}
	if (error != 0 || nn.input.channels * nn.input.height * nn.input.width != WINDOW) {
		printf("cannot load a network for %d samples (error %d)\n", WINDOW, error);
		return 1;
	}
	printf("a network of %lu classes is ready\n", (unsigned long)nn.outputs);
	if (fulmine_sensor_open(&sensor) != 0 || sensor.channels != 1) {
		printf("the ADC needs an input of one channel\n");
		return 1;
	}
	while (error == 0 && fulmine_sensor_read(window, WINDOW, &first) == WINDOW) {
		error = classify(first);
	}
	if (error != 0) {
		printf("cannot run the network (error %d)\n", error);
	}
	return error != 0;
}
