/* SPDX-License-Identifier: Apache-2.0 */

/* Name each word that the ADC hears, and send the best labels to the gateway. */

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include <fulmine/labels.h>
#include <fulmine/mfcc.h>
#include <fulmine/nn.h>
#include <fulmine/port/power.h>
#include <fulmine/port/sensor.h>
#include <fulmine/settings.h>
#include <fulmine/update.h>
#include <fulmine/uplink.h>

#include "listener.h"

#ifndef FULMINE_HARTS
#define FULMINE_HARTS 4
#endif

#define FEATURES    (FULMINE_MFCC_FRAMES * FULMINE_MFCC_COEFFICIENTS)
#define MAX_CLASSES 256
#define RANKED      16
#define LABELS      3

/* A network with this many classes and no names is taken for MLPerf Tiny's. */
static const char *const words[] = {"down",  "go",   "left", "no",  "off",     "on",
				    "right", "stop", "up",   "yes", "silence", "unknown"};

static uint32_t model_version;
static struct fulmine_nn nn;
static struct listener listener;
/* The features are used up before the scores come. */
static union {
	int16_t features[FEATURES];
	int16_t scores[MAX_CLASSES];
} values;

static int fail(const char *cause, int error)
{
	printf("keywords: %s (error %d)\n", cause, error);
	return 1;
}

static int use_network(const struct fulmine_model *model, void *unused)
{
	static const struct fulmine_nn_options options = {.harts = FULMINE_HARTS};
	const int error = fulmine_nn_load(&nn, model, &options);

	(void)unused;
	if (error != 0) {
		return error;
	}

	const uint64_t size = (uint64_t)nn.input.channels * nn.input.height * nn.input.width;
	const bool by_frame = nn.input.height == FULMINE_MFCC_FRAMES;
	const bool flat = nn.input.channels == size || nn.input.height == size;

	if (size != FEATURES || !(by_frame || flat) || nn.outputs > MAX_CLASSES) {
		return -ERANGE;
	}
	model_version = model->version;
	printf("keywords: network version %lu, %lu classes\n", (unsigned long)model_version,
	       (unsigned long)nn.outputs);
	return 0;
}

static int load_network(void)
{
	const int error = fulmine_update_use_model(use_network, NULL);

	switch (error) {
	case 0:
		return 0;
	case -ENOENT:
		return fail("flash holds no network", error);
	case -ERANGE:
		return fail(
			"the network must take 49 frames of 10 MFCC, and give up to 256 classes",
			error);
	default:
		return fail("the network is unusable", error);
	}
}

/* Whether the name is in a list with commas or spaces. An empty list has every name. */
static bool is_listed(const char *name, const char *list)
{
	const bool all = *list == '\0';

	while (*list != '\0') {
		const size_t length = strcspn(list, ", ");

		if (length > 0 && length == strlen(name) && memcmp(list, name, length) == 0) {
			return true;
		}
		list += length + strspn(list + length, ", ");
	}
	return all;
}

/* Returns the number of labels, or an error. */
static int classify(struct fulmine_nn_class best[RANKED])
{
	const char *wanted = fulmine_settings_text("words", "");
	int count = 0;
	int result = fulmine_mfcc(listener.ring, listener.oldest, nn.sample_step, values.features,
				  FULMINE_HARTS);

	if (result == 0) {
		result = fulmine_nn_feed_samples(&nn, values.features, nn.input.height);
	}
	if (result == 0) {
		result = fulmine_nn_classify(&nn, values.scores, MAX_CLASSES, best, RANKED);
	}
	for (int i = 0; i < result && count < LABELS; i++) {
		if (best[i].name[0] == '\0' && nn.outputs == sizeof(words) / sizeof(words[0])) {
			best[i].name = words[best[i].index];
		}
		if (is_listed(best[i].name, wanted)) {
			best[count++] = best[i];
		}
	}
	return result < 0 ? result : count;
}

/* Returns at the end of the input. */
static int spot(void)
{
	for (unsigned long utterances = 0;; utterances++) {
		struct fulmine_nn_class best[RANKED];
		int error = listener_wait(&listener);

		if (error == -ENODATA) {
			printf("keywords: end of input; utterances: %lu\n", utterances);
			return 0;
		}
		if (error != 0) {
			return fail("cannot read the ADC", error);
		}

		const uint32_t tenths = (uint32_t)(listener.end / LISTENER_BLOCK - LISTENER_BLOCKS);
		const int count = classify(best);

		if (count < 0) {
			return fail("cannot run the network", count);
		}
		if (count == 0) {
			printf("keywords: none of the likeliest classes is among the `words`\n");
			continue;
		}
		printf("keywords: %lu.%lu s: class %lu %s, %u%%\n", (unsigned long)tenths / 10,
		       (unsigned long)tenths % 10, (unsigned long)best[0].index, best[0].name,
		       (best[0].probability * 100 + FULMINE_NN_CERTAIN / 2) / FULMINE_NN_CERTAIN);
		error = fulmine_labels_send(tenths, model_version, best, count);
		/* A full outbox loses these labels, which the uplink counts; later ones may fit. */
		if (error != 0 && error != -ENOSPC) {
			return fail("cannot send the labels", error);
		}
	}
}

int main(void)
{
	static const struct fulmine_uplink_config uplink = {
		.name = "keywords",
		.version = "1",
		.outbox_bytes = FULMINE_NN_SPARE_FRAM,
	};
	struct fulmine_sensor sensor;

	if (load_network() != 0) {
		return 1;
	}

	int error = fulmine_sensor_open(&sensor);

	if (error != 0) {
		return fail("the ADC has no input", error);
	}
	if (sensor.channels != 1 || sensor.rate_millihertz != FULMINE_MFCC_SAMPLES * 1000) {
		return fail("the ADC must give one channel at 16 kHz", -ENOTSUP);
	}
	error = fulmine_uplink_init(&uplink);
	if (error != 0) {
		return fail("cannot start the uplink", error);
	}
	fulmine_power_set_sensor_sleep(FULMINE_POWER_SLEEP_DEEP);

	const int status = spot();

	error = fulmine_uplink_close(FULMINE_UPLINK_FOREVER);
	return error != 0 ? fail("cannot deliver the last labels", error) : status;
}
