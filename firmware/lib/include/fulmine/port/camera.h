/* SPDX-License-Identifier: Apache-2.0 */
/* Frames from the camera, whole or in strips of lines. */
#ifndef FULMINE_PORT_CAMERA_H
#define FULMINE_PORT_CAMERA_H

#include <stdbool.h>
#include <stdint.h>

struct fulmine_camera {
	uint16_t width;
	uint16_t height;
};

/** Starts the camera, with three bytes a pixel or one. Returns 0, or -ENODEV without photos. */
int fulmine_camera_open(struct fulmine_camera *camera, bool rgb);

/**
 * Waits for the next lines, up to the end of their frame. The buffer must be in L2.
 *
 * @param frame If not NULL, gets the frame's number, which counts on if the input loops.
 * @return The lines stored, 0 at the end of the input; or a negative errno.
 */
int fulmine_camera_read(uint8_t *pixels, uint32_t lines, uint32_t *frame);

#endif /* FULMINE_PORT_CAMERA_H */
