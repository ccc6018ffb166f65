/* SPDX-License-Identifier: Apache-2.0 */

/* Classify each frame of the camera, and send its five best labels to the gateway. */

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include <fulmine/labels.h>
#include <fulmine/nn.h>
#include <fulmine/port/camera.h>
#include <fulmine/update.h>
#include <fulmine/uplink.h>

/* L2 for partial results that would go to FRAM. Zephyr's network stack leaves none. */
#ifndef FULMINE_SPARE_L2_KB
#ifdef __ZEPHYR__
#define FULMINE_SPARE_L2_KB 0
#else
#define FULMINE_SPARE_L2_KB 40
#endif
#endif

/* The rungs of the paper's ladder. The weights' width is the model's. */
#ifndef FULMINE_HARTS
#define FULMINE_HARTS 4
#endif
#ifndef FULMINE_SOFTWARE_CONVOLUTION
#define FULMINE_SOFTWARE_CONVOLUTION 0
#endif

#define FRAME       224
#define RGB         3
#define STRIP_LINES 8
#define MAX_CLASSES 2048
#define LABELS      5

static uint32_t model_version;
static struct fulmine_nn nn;
/* An RGB frame would not fit in L2 beside the network stack. */
static uint8_t strip[STRIP_LINES * FRAME * RGB];
static int16_t scores[MAX_CLASSES];

static int fail(const char *cause, int error)
{
	printf("aerial: %s (error %d)\n", cause, error);
	return 1;
}

static int use_network(const struct fulmine_model *model, void *unused)
{
	static uint32_t spare[FULMINE_SPARE_L2_KB * 1024 / sizeof(uint32_t) + 1];
	static const struct fulmine_nn_options options = {
		.harts = FULMINE_HARTS,
		.software = FULMINE_SOFTWARE_CONVOLUTION,
		.l2 = spare,
		.l2_bytes = sizeof(spare),
	};
	int error = fulmine_nn_load(&nn, model, &options);

	(void)unused;
	if (error != 0) {
		return error;
	}
	if ((nn.input.channels != RGB && nn.input.channels != 1) || nn.input.width == 1 ||
	    nn.input.width > FRAME || nn.input.height > FRAME || nn.outputs > MAX_CLASSES) {
		return -ERANGE;
	}
	model_version = model->version;
	printf("aerial: network version %lu, %ux%u pixels, %lu classes, weights %s\n",
	       (unsigned long)model_version, nn.input.width, nn.input.height,
	       (unsigned long)nn.outputs, nn.sealed ? "encrypted" : "NOT encrypted");
	return 0;
}

static int load_network(void)
{
	struct fulmine_model model;
	int error = fulmine_update_open_model(&model);

	if (error != 0) {
		return fail(error == -ENOENT ? "flash holds no network" : "the model is damaged",
			    error);
	}
	error = fulmine_update_use_model(use_network, NULL);
	switch (error) {
	case 0:
		return 0;
	case -EACCES:
		return fail("the network was encrypted for another node", error);
	case -ERANGE:
		return fail("the network must take RGB or grey up to 224x224, and give up to 2048 "
			    "classes",
			    error);
	default:
		return fail("the network is unusable", error);
	}
}

/* The frame's first line, or column, that belongs to number `index` of a network's `size`. */
static uint32_t edge(uint32_t index, uint32_t size)
{
	return index * FRAME / size;
}

/* For a network that takes fewer pixels: each is the mean of those that it covers. */
static int feed_shrunk(uint32_t *frame)
{
	static uint32_t sums[FRAME * RGB];
	uint32_t channels = nn.input.channels;
	uint32_t width = nn.input.width;
	int error = 0;

	for (uint32_t row = 0; error == 0 && row < nn.input.height; row++) {
		uint32_t lines = edge(row + 1, nn.input.height) - edge(row, nn.input.height);

		memset(sums, 0, sizeof(sums));
		for (uint32_t line = 0; line < lines; line++) {
			int got = fulmine_camera_read(strip, 1, frame);

			if (got <= 0) {
				return got == 0 ? -ENODATA : got;
			}
			for (uint32_t i = 0; i < FRAME * channels; i++) {
				sums[i] += strip[i];
			}
		}
		for (uint32_t i = 0; i < width * channels; i++) {
			uint32_t first = edge(i / channels, width);
			uint32_t end = edge(i / channels + 1, width);
			uint32_t area = lines * (end - first);
			uint32_t total = area / 2;

			for (uint32_t column = first; column < end; column++) {
				total += sums[column * channels + i % channels];
			}
			strip[i] = total / area;
		}
		error = fulmine_nn_feed_pixels(&nn, strip, 1);
	}
	return error;
}

/* Returns -ENODATA at the end of the input. */
static int feed_frame(uint32_t *frame)
{
	int error = 0;

	if (nn.input.width < FRAME || nn.input.height < FRAME) {
		return feed_shrunk(frame);
	}
	for (uint32_t line = 0; error == 0 && line < FRAME; line += STRIP_LINES) {
		int got = fulmine_camera_read(strip, STRIP_LINES, frame);

		if (got <= 0) {
			return got == 0 ? -ENODATA : got;
		}
		error = fulmine_nn_feed_pixels(&nn, strip, got);
	}
	return error;
}

/* Returns at the end of the input. */
static int watch(void)
{
	for (unsigned long frames = 0;; frames++) {
		struct fulmine_nn_class best[LABELS];
		uint32_t frame;
		int error = feed_frame(&frame);

		if (error == -ENODATA) {
			printf("aerial: end of input; frames: %lu\n", frames);
			return 0;
		}
		if (error != 0) {
			return fail("cannot take a frame", error);
		}

		int count = fulmine_nn_classify(&nn, scores, MAX_CLASSES, best, LABELS);

		if (count < 0) {
			return fail("cannot run the network", count);
		}
		printf("aerial: frame %lu: class %lu %s, %u%%\n", (unsigned long)frame,
		       (unsigned long)best[0].index, best[0].name,
		       (best[0].probability * 100 + FULMINE_NN_CERTAIN / 2) / FULMINE_NN_CERTAIN);
		error = fulmine_labels_send(frame, model_version, best, count);
		/* A full outbox loses these labels, which the uplink counts; later ones may fit. */
		if (error != 0 && error != -ENOSPC) {
			return fail("cannot send the labels", error);
		}
		/* The uplink runs while the camera is awaited, and a slow model leaves no wait. */
		fulmine_uplink_poll(0);
	}
}

int main(void)
{
	static const struct fulmine_uplink_config uplink = {
		.name = "aerial",
		.version = "1",
		.outbox_bytes = FULMINE_NN_SPARE_FRAM,
	};
	struct fulmine_camera camera;

	if (load_network() != 0) {
		return 1;
	}

	int error = fulmine_camera_open(&camera, nn.input.channels == RGB);

	if (error != 0) {
		return fail("the camera has no input", error);
	}
	if (camera.width != FRAME || camera.height != FRAME) {
		return fail("the camera's frames are not 224x224", -ENOTSUP);
	}
	error = fulmine_uplink_init(&uplink);
	if (error != 0) {
		return fail("cannot start the uplink", error);
	}

	int status = watch();

	error = fulmine_uplink_close(FULMINE_UPLINK_FOREVER);
	return error != 0 ? fail("cannot deliver the last labels", error) : status;
}
