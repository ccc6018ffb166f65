/* SPDX-License-Identifier: Apache-2.0 */

/* Look for faces in each frame of the camera, and send those that there are to the gateway. */

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include <fulmine/face.h>
#include <fulmine/port/camera.h>
#include <fulmine/port/power.h>
#include <fulmine/settings.h>
#include <fulmine/update.h>
#include <fulmine/uplink.h>

/* The rungs of the paper's ladder. */
#ifndef FULMINE_HARTS
#define FULMINE_HARTS 4
#endif
#ifndef FULMINE_WEIGHT_BITS
#define FULMINE_WEIGHT_BITS 4
#endif
#ifndef FULMINE_SOFTWARE_CONVOLUTION
#define FULMINE_SOFTWARE_CONVOLUTION 0
#endif

static _Alignas(4) uint8_t frame[FULMINE_FACE_FRAME * FULMINE_FACE_FRAME];
static struct fulmine_face faces[FULMINE_FACE_MAX_FACES];

static int fail(const char *cause, int error)
{
	printf("face: %s (error %d)\n", cause, error);
	return 1;
}

static int use_cascade(const struct fulmine_model *model, void *unused)
{
	static const struct fulmine_face_options options = {
		.harts = FULMINE_HARTS,
		.weight_bits = FULMINE_WEIGHT_BITS,
		.software = FULMINE_SOFTWARE_CONVOLUTION,
	};
	const int error = fulmine_face_init(model, &options);

	(void)unused;
	if (error == 0) {
		printf("face: cascade version %lu\n", (unsigned long)model->version);
	}
	return error;
}

static bool load_cascade(void)
{
	const int error = fulmine_update_use_model(use_cascade, NULL);

	if (error == -EINVAL) {
		fail("FULMINE_HARTS is 1 to 4, and FULMINE_WEIGHT_BITS is 16, 8 or 4", error);
	} else if (error != 0) {
		fail(error == -ENOENT ? "flash holds no cascade" : "the cascade is unusable",
		     error);
	}
	return error == 0;
}

/* A full outbox loses a face, which the uplink counts; later ones may fit. */
static int send_faces(uint32_t number, int count, bool whole)
{
	int error = 0;

	if (whole && count > 0) {
		error = fulmine_face_send_frame(frame, number, faces, count);
	}
	for (int i = 0; !whole && i < count && (error == 0 || error == -ENOSPC); i++) {
		error = fulmine_face_send_crop(frame, number, &faces[i]);
	}
	return error == -ENOSPC ? 0 : error;
}

/* Returns at the end of the input. */
static int watch(bool whole)
{
	unsigned long frames = 0;
	unsigned long found = 0;

	for (;;) {
		uint32_t number;
		const int lines = fulmine_camera_read(frame, FULMINE_FACE_FRAME, &number);

		if (lines < 0) {
			return fail("cannot read the camera", lines);
		}
		if (lines < FULMINE_FACE_FRAME) {
			printf("face: end of input; frames: %lu, faces: %lu\n", frames, found);
			return 0;
		}

		const int count = fulmine_face_detect(frame, faces);

		if (count < 0) {
			return fail("cannot run the cascade", count);
		}
		frames++;
		found += count;

		const int error = send_faces(number, count, whole);

		if (error != 0) {
			return fail("cannot send a face", error);
		}
	}
}

int main(void)
{
	static const struct fulmine_uplink_config uplink = {.name = "face", .version = "1"};
	const bool whole = strcmp(fulmine_settings_text("payload", "crop"), "frame") == 0;
	struct fulmine_camera camera;
	int error = fulmine_camera_open(&camera, false);

	if (error != 0) {
		return fail("the camera has no input", error);
	}
	if (camera.width != FULMINE_FACE_FRAME || camera.height != FULMINE_FACE_FRAME) {
		return fail("the camera's frames are not 224x224", -ENOTSUP);
	}
	if (!load_cascade()) {
		return 1;
	}
	error = fulmine_uplink_init(&uplink);
	if (error != 0) {
		return fail("cannot start the uplink", error);
	}
	printf("face: sending %s\n", whole ? "each frame that has a face" : "a crop of each face");

	fulmine_power_set_sensor_sleep(FULMINE_POWER_SLEEP_DEEP);

	const int status = watch(whole);

	error = fulmine_uplink_close(FULMINE_UPLINK_FOREVER);
	return error != 0 ? fail("cannot deliver the last faces", error) : status;
}
