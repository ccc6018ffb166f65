/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Loads models and runs them. A case on stdin is a `struct head`, a model and an input, and its
 * answer is a line: "refused", or the results in hex. A model that loads must run.
 */

#define _POSIX_C_SOURCE 200809L

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <fulmine/eeg.h>
#include <fulmine/face.h>
#include <fulmine/nn.h>

#include "port.h"

struct head {
	uint32_t harts;
	uint32_t model_bytes;
	uint32_t input_bytes;
};

static void print(const void *data, size_t length)
{
	for (size_t i = 0; i < length; i++) {
		printf("%02x", ((const uint8_t *)data)[i]);
	}
}

/* The input is hops of two channels. Prints each window's score. */
static bool run_detector(const struct fulmine_model *model, const struct head *head,
			 const uint8_t *input)
{
	static struct fulmine_eeg eeg;
	const struct fulmine_sensor sensor = {2, FULMINE_EEG_RATE_HZ * 1000};
	const size_t hop_bytes = FULMINE_EEG_HOP * sensor.channels * sizeof(int16_t);

	assert(fulmine_eeg_init(&eeg, &sensor, head->harts) == 0);
	if (fulmine_eeg_use_model(&eeg, model) != 0) {
		return false;
	}
	for (size_t hop = 0; hop < head->input_bytes / hop_bytes; hop++) {
		memcpy(fulmine_eeg_hop(&eeg), input + hop * hop_bytes, hop_bytes);
		if (fulmine_eeg_push(&eeg, hop * FULMINE_EEG_HOP)) {
			assert(fulmine_eeg_analyse(&eeg) == 0);
			print(&eeg.header.score, sizeof(eeg.header.score));
			fulmine_eeg_release(&eeg);
		}
	}
	return true;
}

/* The input is a grey frame. Prints the faces, whose crops go to /dev/null. */
static bool run_cascade(const struct fulmine_model *model, const struct head *head,
			const uint8_t *input)
{
	const struct fulmine_face_options options = {
		.harts = head->harts,
		.weight_bits = head->harts == 1 ? 4 : 16,
		.software = head->harts == 2,
	};
	struct fulmine_face faces[FULMINE_FACE_MAX_FACES];

	if (head->input_bytes != FULMINE_FACE_FRAME * FULMINE_FACE_FRAME ||
	    fulmine_face_init(model, &options) != 0) {
		return false;
	}

	const int count = fulmine_face_detect(input, faces);

	assert(count >= 0);
	for (int i = 0; i < count; i++) {
		assert(fulmine_face_send_crop(input, 0, &faces[i]) == 0);
	}
	print(faces, count * sizeof(*faces));
	return true;
}

/* The input is repeated as often as the network takes, as pixels. Prints the outputs. */
static bool run_network(const struct fulmine_model *model, const struct head *head,
			const uint8_t *input)
{
	const struct fulmine_nn_options options = {.harts = head->harts,
						   .software = head->harts == 2};
	struct fulmine_nn_class best[3];

	if (fulmine_nn_load(&network, model, &options) != 0) {
		return false;
	}

	const size_t line = network.input.channels * network.input.width;
	const uint32_t strip = network.input.width == 1 ? network.input.height : 1;
	uint8_t *pixels = malloc(line * network.input.height);
	int16_t *outputs = malloc(network.outputs * sizeof(*outputs));

	for (size_t i = 0; i < line * network.input.height; i++) {
		pixels[i] = input[i % head->input_bytes];
	}
	for (uint32_t row = 0; row < network.input.height; row += strip) {
		assert(fulmine_nn_feed_pixels(&network, pixels + row * line, strip) == 0);
	}

	const int count = fulmine_nn_classify(&network, outputs, network.outputs, best, 3);

	assert(count > 0);
	for (int i = 0; i < count; i++) {
		assert(strlen(best[i].name) <= FULMINE_NN_MAX_NAME);
	}
	print(outputs, network.outputs * sizeof(*outputs));
	free(outputs);
	free(pixels);
	return true;
}

/* Exactly as large as its content, so that the sanitizer sees any read past it. */
static uint8_t *take(size_t length)
{
	uint8_t *bytes = malloc(length);

	assert(fread(bytes, 1, length, stdin) == length);
	return bytes;
}

int main(void)
{
	struct head head;

	assert(setenv("FULMINE_HOST_UPLINK", "/dev/null", 1) == 0);
	assert(fulmine_uplink_init(NULL) == 0);
	while (fread(&head, sizeof(head), 1, stdin) == 1) {
		uint8_t *file = take(head.model_bytes);
		uint8_t *input = take(head.input_bytes);
		struct fulmine_model model;

		/* Each loader gets every model, and one that did not open too. */
		fulmine_model_open(&model, file, head.model_bytes);
		puts(run_detector(&model, &head, input) || run_cascade(&model, &head, input) ||
				     run_network(&model, &head, input)
			     ? ""
			     : "refused");
		fflush(stdout);
		free(input);
		free(file);
	}
	return 0;
}
