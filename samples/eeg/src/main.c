/* SPDX-License-Identifier: Apache-2.0 */

/* Every half second: look for a seizure in the last second of EEG, and send it to the gateway. */

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include <fulmine/eeg.h>
#include <fulmine/port/power.h>
#include <fulmine/port/sensor.h>
#include <fulmine/settings.h>
#include <fulmine/update.h>
#include <fulmine/uplink.h>

/* Build with 1 to see what the other three harts are worth. */
#ifndef FULMINE_HARTS
#define FULMINE_HARTS FULMINE_CLUSTER_HARTS
#endif

static struct fulmine_eeg eeg;

static int fail(const char *cause, int error)
{
	printf("eeg: %s (error %d)\n", cause, error);
	return 1;
}

static int use_detector(const struct fulmine_model *model, void *context)
{
	return fulmine_eeg_use_model(context, model);
}

static void load_detector(void)
{
	struct fulmine_model model;
	const char *lack = NULL;
	const int error = fulmine_update_use_model(use_detector, &eeg);

	if (fulmine_update_open_model(&model) != 0) {
		lack = error == -ENOENT ? "flash holds no model" : "the model is unreadable";
	} else if (error != 0) {
		lack = error == -ENOTSUP ? "the input is not at 256 Hz" : "the model has none";
	}
	if (lack != NULL) {
		printf("eeg: no detector, as %s; windows go out unmarked\n", lack);
	} else {
		printf("eeg: detector version %lu\n", (unsigned long)model.version);
	}
}

static void say(const char *news, const struct fulmine_eeg_header *window)
{
	const uint64_t centre = window->first_sample + FULMINE_EEG_HOP;

	printf("eeg: %s at %lu.%u s\n", news, (unsigned long)(centre / FULMINE_EEG_RATE_HZ),
	       (unsigned int)(centre % FULMINE_EEG_RATE_HZ) * 10 / FULMINE_EEG_RATE_HZ);
}

/* Says what has changed since the last window. */
static void announce(const struct fulmine_eeg_header *window)
{
	static const char *const signals[] = {
		[0] = "signal is usable again",
		[FULMINE_EEG_FLAT] = "signal is flat",
		[FULMINE_EEG_CLIPPED] = "signal is clipped",
		[FULMINE_EEG_ARTEFACT] = "signal is not physiological",
	};
	static uint8_t last_flags;
	const uint8_t changed = window->flags ^ last_flags;

	if (changed & FULMINE_EEG_SEIZURE) {
		say(window->flags & FULMINE_EEG_SEIZURE ? "seizure begins" : "seizure ends",
		    window);
	}
	if (changed & FULMINE_EEG_FLAW) {
		say(signals[window->flags & FULMINE_EEG_FLAW], window);
	}
	last_flags = window->flags;
}

static int process_window(bool raw)
{
	struct fulmine_piece pieces[FULMINE_EEG_MAX_PIECES];
	int error = fulmine_eeg_analyse(&eeg);

	if (error == 0) {
		announce(&eeg.header);
		error = fulmine_uplink_sendv(FULMINE_KIND_EEG, pieces,
					     fulmine_eeg_payload(&eeg, raw, pieces));
		fulmine_eeg_release(&eeg);
	}
	return error;
}

/* Returns at the end of the input. */
static int stream(bool raw)
{
	unsigned long windows = 0;

	for (;;) {
		uint64_t first;
		const int frames =
			fulmine_sensor_read(fulmine_eeg_hop(&eeg), FULMINE_EEG_HOP, &first);

		if (frames < 0) {
			return fail("cannot read the ADC", frames);
		}
		if (frames < FULMINE_EEG_HOP) {
			printf("eeg: end of input after %lu windows\n", windows);
			return 0;
		}
		if (!fulmine_eeg_push(&eeg, first)) {
			continue;
		}
		windows++;

		const int error = process_window(raw);

		/* A full outbox loses this window, which the uplink counts; later ones may fit. */
		if (error != 0 && error != -ENOSPC) {
			return fail("cannot process a window", error);
		}
	}
}

/* Where `fulmine device send` and the dashboard's commands arrive. */
static void show_command(uint8_t kind, const uint8_t *body, size_t length, void *context)
{
	(void)body;
	(void)context;
	printf("eeg: command %u with %u bytes\n", kind, (unsigned int)length);
}

int main(void)
{
	static const struct fulmine_uplink_config uplink = {
		.name = "eeg",
		.version = "1",
		.on_command = show_command,
	};
	const bool raw = strcmp(fulmine_settings_text("payload", "components"), "raw") == 0;
	struct fulmine_sensor sensor;
	int error = fulmine_sensor_open(&sensor);

	if (error != 0) {
		return fail("the ADC has no input", error);
	}
	error = fulmine_eeg_init(&eeg, &sensor, FULMINE_HARTS);
	if (error != 0) {
		return fail(error == -ERANGE ? "the input has over 23 channels" : "no such harts",
			    error);
	}
	printf("eeg: %u channels, sending %s\n", (unsigned int)sensor.channels,
	       raw ? "exact samples" : "principal components");
	load_detector();
	error = fulmine_uplink_init(&uplink);
	if (error != 0) {
		return fail("cannot start the uplink", error);
	}
	fulmine_power_set_sensor_sleep(FULMINE_POWER_SLEEP_DEEP);

	const int status = stream(raw);

	error = fulmine_uplink_close(FULMINE_UPLINK_FOREVER);
	return error != 0 ? fail("cannot deliver the last windows", error) : status;
}
