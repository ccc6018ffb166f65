/* SPDX-License-Identifier: Apache-2.0 */

#define DT_DRV_COMPAT fulmine_camera

#include <zephyr/kernel.h>

#include <fulmine/drivers/camera.h>
#include <fulmine/hal/camera.h>
#include <fulmine/sleep.h>

#define BASE     DT_INST_REG_ADDR(0)
#define CAPACITY CONFIG_FULMINE_CAMERA_BUFFERS

#define L2_START DT_REG_ADDR(DT_CHOSEN(zephyr_sram))
#define L2_SIZE  DT_REG_SIZE(DT_CHOSEN(zephyr_sram))

#define SECOND_MILLIHERTZ 1000

static K_SEM_DEFINE(ready, 0, CAPACITY);

static struct {
	struct k_spinlock lock;
	struct video_format format;
	struct video_format_cap caps[3];
	struct k_poll_signal *signal;

	/* The `held` buffers from `first` on. The first `done` of them wait to be dequeued. */
	struct video_buffer *ring[CAPACITY];
	unsigned int first;
	unsigned int held;
	unsigned int done;

	bool streaming;
	/* Whether `job` is filling the buffer after those. The registers tell of one job only. */
	bool filling;
	uint32_t job;
	uint16_t line;
} camera;

static bool has_input(void)
{
	return camera.format.width != 0;
}

static struct video_buffer *next_buffer(void)
{
	return camera.ring[(camera.first + camera.done) % CAPACITY];
}

static void hand_back(uint32_t lines, enum video_signal_result result)
{
	struct video_buffer *buffer = next_buffer();

	buffer->bytesused = lines * camera.format.pitch;
	buffer->line_offset = camera.line;
	buffer->timestamp = k_uptime_get_32();
	if (lines != 0) {
		camera.line = (camera.line + lines) % camera.format.height;
	}
	camera.filling = false;
	camera.done++;
	k_sem_give(&ready);
	if (IS_ENABLED(CONFIG_POLL) && camera.signal != NULL) {
		k_poll_signal_raise(camera.signal, result);
	}
}

/* At full speed a job is done at once, so the interrupt is enabled only for a real wait. */
static void advance(void)
{
	while (camera.streaming && camera.done < camera.held) {
		struct video_buffer *buffer = next_buffer();
		uint32_t frame;

		if (!camera.filling) {
			if (fulmine_hal_camera_start(buffer->buffer,
						     buffer->size / camera.format.pitch) != 0) {
				hand_back(0, VIDEO_BUF_ERROR);
				continue;
			}
			camera.job = fulmine_hal_job_last(BASE);
			camera.filling = true;
		}
		if (!fulmine_hal_job_done(BASE, camera.job)) {
			fulmine_hal_job_irq_enable(BASE, FULMINE_JOB_IRQ_ENABLE_ONE);
			return;
		}
		uint32_t lines = fulmine_hal_camera_collect(camera.job, &frame);

		buffer->driver_data = UINT_TO_POINTER(frame);
		hand_back(lines, VIDEO_BUF_DONE);
	}
}

/* The next job starts at the top of a frame. */
static void stop(void)
{
	fulmine_hal_job_irq_enable(BASE, 0);
	fulmine_hal_camera_disable();
	camera.streaming = false;
	camera.filling = false;
	camera.line = 0;
}

static void start(void)
{
	fulmine_hal_camera_enable(camera.format.pixelformat == VIDEO_PIX_FMT_RGB24);
	camera.streaming = true;
	advance();
}

/*
 * What hand_back() wakes must not run before the queue is whole again. A semaphore given under a
 * spinlock does not reschedule, so threads do that here.
 */
static void unlock(k_spinlock_key_t key)
{
	k_spin_unlock(&camera.lock, key);
	if (!k_is_in_isr()) {
		k_reschedule();
	}
}

static void camera_isr(const void *unused)
{
	k_spinlock_key_t key = k_spin_lock(&camera.lock);

	ARG_UNUSED(unused);
	fulmine_hal_job_irq_enable(BASE, 0);
	fulmine_hal_job_irq_clear(BASE);
	advance();
	unlock(key);
}

static int camera_set_stream(const struct device *dev, bool enable, enum video_buf_type type)
{
	if (!has_input()) {
		return -ENODEV;
	}
	k_spinlock_key_t key = k_spin_lock(&camera.lock);

	if (enable) {
		start();
	} else {
		stop();
	}
	unlock(key);
	return 0;
}

static int camera_enqueue(const struct device *dev, struct video_buffer *buffer)
{
	uintptr_t offset = (uintptr_t)buffer->buffer - L2_START;
	int error = -ENOBUFS;

	if (!has_input()) {
		return -ENODEV;
	}
	if (buffer->size < camera.format.pitch) {
		return -EINVAL;
	}
	if (offset >= L2_SIZE || buffer->size > L2_SIZE - offset) {
		return -EFAULT;
	}
	k_spinlock_key_t key = k_spin_lock(&camera.lock);

	if (camera.held < CAPACITY) {
		camera.ring[(camera.first + camera.held++) % CAPACITY] = buffer;
		advance();
		error = 0;
	}
	unlock(key);
	return error;
}

static int camera_dequeue(const struct device *dev, struct video_buffer **buffer,
			  k_timeout_t timeout)
{
	*buffer = NULL;
	if (k_sem_take(&ready, K_NO_WAIT) != 0 && fulmine_sleep_on(&ready, timeout) != 0) {
		return -EAGAIN;
	}
	K_SPINLOCK(&camera.lock)
	{
		*buffer = camera.ring[camera.first];
		camera.first = (camera.first + 1) % CAPACITY;
		camera.held--;
		camera.done--;
	}
	return 0;
}

static int camera_flush(const struct device *dev, bool cancel)
{
	while (!cancel && camera.streaming && camera.done < camera.held) {
		k_sleep(K_MSEC(1));
	}
	k_spinlock_key_t key = k_spin_lock(&camera.lock);
	bool resume = camera.streaming && camera.filling;

	if (resume) {
		stop();
	}
	while (camera.done < camera.held) {
		hand_back(0, VIDEO_BUF_ABORTED);
	}
	if (resume) {
		start();
	}
	unlock(key);
	return 0;
}

static int camera_get_format(const struct device *dev, struct video_format *format)
{
	*format = camera.format;
	return has_input() ? 0 : -ENODEV;
}

static void choose_format(uint32_t pixelformat)
{
	camera.format.pixelformat = pixelformat;
	camera.format.pitch =
		camera.format.width * video_bits_per_pixel(pixelformat) / BITS_PER_BYTE;
	camera.format.size = camera.format.pitch * camera.format.height;
}

static int camera_set_format(const struct device *dev, struct video_format *format)
{
	size_t index;

	if (!has_input()) {
		return -ENODEV;
	}
	if (video_format_caps_index(camera.caps, format, &index) != 0) {
		return -ENOTSUP;
	}
	if (camera.streaming) {
		return -EBUSY;
	}
	choose_format(format->pixelformat);
	*format = camera.format;
	return 0;
}

static int camera_get_caps(const struct device *dev, struct video_caps *caps)
{
	caps->format_caps = camera.caps;
	caps->min_vbuf_count = 1;
	return has_input() ? 0 : -ENODEV;
}

/* It also serves for setting one: there is one rate, and the caller is told it. */
static int camera_get_frmival(const struct device *dev, struct video_frmival *interval)
{
	*interval = (struct video_frmival){SECOND_MILLIHERTZ, fulmine_hal_camera_rate_millihertz()};
	return has_input() ? 0 : -ENODEV;
}

static int camera_enum_frmival(const struct device *dev, struct video_frmival_enum *entry)
{
	entry->type = VIDEO_FRMIVAL_TYPE_DISCRETE;
	return entry->index == 0 ? camera_get_frmival(dev, &entry->discrete) : -EINVAL;
}

static int camera_set_signal(const struct device *dev, struct k_poll_signal *signal)
{
	if (camera.signal != NULL && signal != NULL) {
		return -EALREADY;
	}
	camera.signal = signal;
	return 0;
}

static int camera_init(const struct device *dev)
{
	static const uint32_t formats[] = {VIDEO_PIX_FMT_GREY, VIDEO_PIX_FMT_RGB24};
	uint32_t width = fulmine_hal_camera_width();
	uint32_t height = fulmine_hal_camera_height();

	for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
		camera.caps[i] =
			(struct video_format_cap){formats[i], width, width, height, height, 1, 1};
	}
	camera.format = (struct video_format){
		.type = VIDEO_BUF_TYPE_OUTPUT, .width = width, .height = height};
	choose_format(VIDEO_PIX_FMT_GREY);
	IRQ_CONNECT(DT_INST_IRQN(0), DT_INST_IRQ(0, priority), camera_isr, NULL, 0);
	irq_enable(DT_INST_IRQN(0));
	return 0;
}

static DEVICE_API(video, camera_api) = {
	.set_format = camera_set_format,
	.get_format = camera_get_format,
	.set_stream = camera_set_stream,
	.get_caps = camera_get_caps,
	.enqueue = camera_enqueue,
	.dequeue = camera_dequeue,
	.flush = camera_flush,
	.set_signal = camera_set_signal,
	.set_frmival = camera_get_frmival,
	.get_frmival = camera_get_frmival,
	.enum_frmival = camera_enum_frmival,
};

DEVICE_DT_INST_DEFINE(0, camera_init, NULL, NULL, NULL, POST_KERNEL, CONFIG_VIDEO_INIT_PRIORITY,
		      &camera_api);
