/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * @brief What the camera adds to Zephyr's video API.
 *
 * The formats are VIDEO_PIX_FMT_GREY and VIDEO_PIX_FMT_RGB24. A buffer lies in L2, and takes as
 * many whole lines as fit, up to the end of their frame; `line_offset` says where they start. At
 * the end of the input a buffer comes back with `bytesused` 0. Without an input, calls that need
 * one return -ENODEV.
 */

#ifndef FULMINE_DRIVERS_CAMERA_H_
#define FULMINE_DRIVERS_CAMERA_H_

#include <zephyr/drivers/video.h>

/** The number of the frame in a buffer that was dequeued. It counts on if the input loops. */
static inline uint32_t fulmine_camera_frame(const struct video_buffer *buffer)
{
	return POINTER_TO_UINT(buffer->driver_data);
}

#endif /* FULMINE_DRIVERS_CAMERA_H_ */
