/* SPDX-License-Identifier: Apache-2.0 */
/* A stream of frames from the ADC. A frame is one sample of every channel. */
#ifndef FULMINE_PORT_SENSOR_H
#define FULMINE_PORT_SENSOR_H

#include <stddef.h>
#include <stdint.h>

struct fulmine_sensor {
	uint32_t channels;
	uint32_t rate_millihertz;
};

/** Starts sampling. Returns 0, or -ENODEV if the run has no input. */
int fulmine_sensor_open(struct fulmine_sensor *sensor);

/** Copies up to `size` bytes of what the sensor says of itself, and returns the whole length. */
size_t fulmine_sensor_descriptor(void *descriptor, size_t size);

/**
 * Waits for the next frames. The buffer must be in L2, as variables and the stack are.
 *
 * @param first If not NULL, gets the index of the first frame, which jumps after a loss.
 * @return The frames stored, fewer than asked at the end of the input; or a negative errno.
 */
int fulmine_sensor_read(int16_t *samples, uint32_t frames, uint64_t *first);

#endif /* FULMINE_PORT_SENSOR_H */
