/* SPDX-License-Identifier: Apache-2.0 */

/* The camera loops over two photos, in which red is x, green is y, and blue is 0 or 200. */

#include <zephyr/ztest.h>

#include <fulmine/drivers/camera.h>

#define SIDE     224
#define OUTPUT   VIDEO_BUF_TYPE_OUTPUT
#define PATIENCE K_SECONDS(5)

static const struct device *const camera = DEVICE_DT_GET(DT_NODELABEL(camera));

static uint8_t strip[10 * SIDE * 3 + 1];

static int choose(uint32_t pixelformat)
{
	struct video_format format = {OUTPUT, pixelformat, SIDE, SIDE};

	return video_set_format(camera, &format);
}

static void fill(struct video_buffer *buffer)
{
	struct video_buffer *filled;

	zassert_ok(video_enqueue(camera, buffer));
	zassert_ok(video_dequeue(camera, &filled, PATIENCE));
	zassert_equal_ptr(filled, buffer);
}

static int blue_of(const struct video_buffer *buffer)
{
	return fulmine_camera_frame(buffer) % 2 * 200;
}

ZTEST(video, test_offers_grey_and_rgb_at_one_size_and_rate)
{
	struct video_caps caps = {.type = OUTPUT};
	struct video_format format = {OUTPUT, VIDEO_PIX_FMT_RGB24, SIDE, SIDE};
	struct video_frmival interval = {1, 30};
	struct video_frmival_enum entry = {.format = &format};

	zassert_ok(video_get_caps(camera, &caps));
	zassert_equal(caps.format_caps[0].pixelformat, VIDEO_PIX_FMT_GREY);
	zassert_equal(caps.format_caps[1].width_max, SIDE);
	zassert_equal(caps.format_caps[2].pixelformat, 0);
	zassert_ok(video_set_format(camera, &format));
	zassert_equal(format.pitch, 3 * SIDE);
	zassert_equal(format.size, 3 * SIDE * SIDE);
	zassert_ok(video_set_frmival(camera, &interval));
	zassert_equal(interval.numerator, interval.denominator);
	zassert_ok(video_enum_frmival(camera, &entry));
	entry.index++;
	zassert_equal(video_enum_frmival(camera, &entry), -EINVAL);

	format.width--;
	zassert_equal(video_set_format(camera, &format), -ENOTSUP);
	zassert_equal(choose(VIDEO_PIX_FMT_RGB565), -ENOTSUP);
	zassert_ok(video_stream_start(camera, OUTPUT));
	zassert_equal(choose(VIDEO_PIX_FMT_GREY), -EBUSY);
}

ZTEST(video, test_two_pool_buffers_get_consecutive_grey_frames)
{
	struct video_buffer *buffers[2];
	struct video_buffer *filled;

	ARRAY_FOR_EACH(buffers, i)
	{
		buffers[i] = video_buffer_aligned_alloc(SIDE * SIDE, 64, K_NO_WAIT);
		zassert_not_null(buffers[i]);
		zassert_ok(video_enqueue(camera, buffers[i]));
	}
	zassert_equal(video_dequeue(camera, &filled, K_MSEC(10)), -EAGAIN);
	zassert_ok(video_stream_start(camera, OUTPUT));
	ARRAY_FOR_EACH(buffers, i)
	{
		zassert_ok(video_dequeue(camera, &filled, PATIENCE));
		zassert_equal_ptr(filled, buffers[i]);
		zassert_equal(filled->bytesused, SIDE * SIDE);
		for (int at = 0; at < SIDE * SIDE; at++) {
			int milligrey =
				299 * (at % SIDE) + 587 * (at / SIDE) + 114 * blue_of(filled);

			zassert_within(1000 * filled->buffer[at], milligrey, 510);
		}
	}
	zassert_equal(fulmine_camera_frame(buffers[1]), fulmine_camera_frame(buffers[0]) + 1);
	ARRAY_FOR_EACH(buffers, i)
	{
		video_buffer_release(buffers[i]);
	}
}

ZTEST(video, test_rgb_comes_in_strips_that_end_with_the_frame)
{
	struct video_buffer buffer = {.buffer = strip, .size = sizeof(strip)};

	strip[sizeof(strip) - 1] = 0x5a;
	zassert_ok(choose(VIDEO_PIX_FMT_RGB24));
	zassert_ok(video_stream_start(camera, OUTPUT));
	for (int top = 0; top < SIDE; top += 10) {
		fill(&buffer);
		zassert_equal(buffer.line_offset, top);
		zassert_equal(buffer.bytesused, MIN(10, SIDE - top) * SIDE * 3);
		for (int at = 0; at < buffer.bytesused / 3; at++) {
			const uint8_t expected[] = {at % SIDE, top + at / SIDE, blue_of(&buffer)};

			zassert_mem_equal(&strip[3 * at], expected, 3);
		}
	}
	fill(&buffer);
	zassert_equal(buffer.line_offset, 0);
	zassert_equal(strip[sizeof(strip) - 1], 0x5a);
}

ZTEST(video, test_a_stream_stopped_in_mid_frame_resumes_at_the_next)
{
	struct video_buffer buffer = {.buffer = strip, .size = SIDE};

	zassert_ok(video_stream_start(camera, OUTPUT));
	fill(&buffer);

	uint32_t frame = fulmine_camera_frame(&buffer);

	zassert_ok(video_stream_stop(camera, OUTPUT));
	zassert_ok(video_stream_start(camera, OUTPUT));
	fill(&buffer);
	zassert_equal(buffer.line_offset, 0);
	zassert_equal(fulmine_camera_frame(&buffer), frame + 1);
}

ZTEST(video, test_a_signal_tells_of_filled_and_cancelled_buffers)
{
	struct video_buffer buffer = {.buffer = strip, .size = SIDE};
	struct video_buffer *filled;
	static struct k_poll_signal signal;
	struct k_poll_event event =
		K_POLL_EVENT_INITIALIZER(K_POLL_TYPE_SIGNAL, K_POLL_MODE_NOTIFY_ONLY, &signal);

	k_poll_signal_init(&signal);
	zassert_ok(video_set_signal(camera, &signal));
	zassert_ok(video_enqueue(camera, &buffer));
	zassert_ok(video_flush(camera, true));
	zassert_equal(signal.result, VIDEO_BUF_ABORTED);
	zassert_ok(video_dequeue(camera, &filled, K_NO_WAIT));
	zassert_equal(filled->bytesused, 0);

	k_poll_signal_reset(&signal);
	zassert_ok(video_enqueue(camera, &buffer));
	zassert_ok(video_stream_start(camera, OUTPUT));
	zassert_ok(k_poll(&event, 1, PATIENCE));
	zassert_equal(signal.result, VIDEO_BUF_DONE);
	zassert_ok(video_dequeue(camera, &filled, K_NO_WAIT));
	zassert_equal(filled->bytesused, SIDE);
}

ZTEST(video, test_a_flush_waits_for_the_queued_buffers)
{
	struct video_buffer buffer = {.buffer = strip, .size = SIDE};
	struct video_buffer *filled;

	zassert_ok(video_stream_start(camera, OUTPUT));
	zassert_ok(video_enqueue(camera, &buffer));
	zassert_ok(video_flush(camera, false));
	zassert_ok(video_dequeue(camera, &filled, K_NO_WAIT));
	zassert_equal(filled->bytesused, SIDE);
}

ZTEST(video, test_unusable_and_surplus_buffers_are_refused)
{
	static struct video_buffer buffers[CONFIG_FULMINE_CAMERA_BUFFERS];
	struct video_buffer other = {.buffer = strip, .size = SIDE - 1};

	zassert_equal(video_enqueue(camera, &other), -EINVAL);
	other.size = UINT32_MAX;
	zassert_equal(video_enqueue(camera, &other), -EFAULT);
	other = (struct video_buffer){.buffer = (void *)DT_REG_ADDR(DT_NODELABEL(l1)),
				      .size = SIDE};
	zassert_equal(video_enqueue(camera, &other), -EFAULT);
	other.buffer = strip;
	ARRAY_FOR_EACH(buffers, i)
	{
		buffers[i] = other;
		zassert_ok(video_enqueue(camera, &buffers[i]));
	}
	zassert_equal(video_enqueue(camera, &other), -ENOBUFS);
}

static void tidy(void *unused)
{
	struct video_buffer *buffer;

	zassert_ok(video_stream_stop(camera, OUTPUT));
	while (video_dequeue(camera, &buffer, K_NO_WAIT) == 0) {
	}
	zassert_ok(choose(VIDEO_PIX_FMT_GREY));
}

ZTEST_SUITE(video, NULL, NULL, NULL, tidy, NULL);
