/* SPDX-License-Identifier: Apache-2.0 */

/* An application that calls these needs CONFIG_VIDEO. */

#include <errno.h>

#include <fulmine/drivers/camera.h>
#include <fulmine/port/camera.h>
#include <fulmine/port/power.h>

static const struct device *const video = DEVICE_DT_GET_ONE(fulmine_camera);
static struct video_format format;

int fulmine_camera_open(struct fulmine_camera *camera, bool rgb)
{
	int error = video_get_format(video, &format);

	if (error != 0) {
		return error;
	}
	*camera = (struct fulmine_camera){format.width, format.height};
	format.pixelformat = rgb ? VIDEO_PIX_FMT_RGB24 : VIDEO_PIX_FMT_GREY;
	video_stream_stop(video, format.type);
	error = video_set_format(video, &format);
	return error != 0 ? error : video_stream_start(video, format.type);
}

int fulmine_camera_read(uint8_t *pixels, uint32_t lines, uint32_t *frame)
{
	struct video_buffer buffer = {
		.type = format.type,
		.buffer = pixels,
		.size = MIN(lines, format.height) * format.pitch,
	};
	struct video_buffer *filled;

	/* At full speed the driver books the wait as soon as it has the buffer. */
	fulmine_power_sleep();
	int error = video_enqueue(video, &buffer);

	if (error == 0) {
		error = video_dequeue(video, &filled, K_FOREVER);
	}
	fulmine_power_wake();
	if (error != 0) {
		return error;
	}
	if (frame != NULL) {
		*frame = fulmine_camera_frame(&buffer);
	}
	return buffer.bytesused / format.pitch;
}
