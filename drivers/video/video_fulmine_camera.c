/* SPDX-License-Identifier: Apache-2.0 */

#define DT_DRV_COMPAT fulmine_camera

#include <zephyr/kernel.h>
#include <zephyr/logging/log.h>

#include <fulmine/drivers/camera.h>
#include <fulmine/hal/camera.h>
#include <fulmine/instance.h>
#include <fulmine/sleep.h>

LOG_MODULE_REGISTER(video_fulmine_camera, CONFIG_VIDEO_LOG_LEVEL);

#define CAPACITY CONFIG_FULMINE_CAMERA_BUFFERS

#define SECOND_MILLIHERTZ 1000

struct camera_config {
	uintptr_t base;
	void (*connect_irq)(void);
};

struct camera_data {
	struct k_spinlock lock;
	struct k_sem ready;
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
};

static uintptr_t base_of(const struct device *dev)
{
	return ((const struct camera_config *)dev->config)->base;
}

static bool has_input(const struct device *dev)
{
	const struct camera_data *camera = dev->data;

	if (camera->format.width == 0) {
		LOG_ERR("%s: the run has no photos; give it --input", dev->name);
		return false;
	}
	return true;
}

static struct video_buffer *next_buffer(const struct camera_data *camera)
{
	return camera->ring[(camera->first + camera->done) % CAPACITY];
}

static void hand_back(struct camera_data *camera, uint32_t lines, enum video_signal_result result)
{
	struct video_buffer *buffer = next_buffer(camera);

	buffer->bytesused = lines * camera->format.pitch;
	buffer->line_offset = camera->line;
	buffer->timestamp = k_uptime_get_32();
	if (lines != 0) {
		camera->line = (camera->line + lines) % camera->format.height;
	}
	camera->filling = false;
	camera->done++;
	k_sem_give(&camera->ready);
	if (IS_ENABLED(CONFIG_POLL) && camera->signal != NULL) {
		k_poll_signal_raise(camera->signal, result);
	}
}

/* At full speed a job is done at once, so the interrupt is enabled only for a real wait. */
static void advance(const struct device *dev)
{
	struct camera_data *camera = dev->data;

	while (camera->streaming && camera->done < camera->held) {
		struct video_buffer *buffer = next_buffer(camera);
		uint32_t frame;

		if (!camera->filling) {
			if (fulmine_hal_camera_start_at(base_of(dev), buffer->buffer,
							buffer->size / camera->format.pitch) != 0) {
				hand_back(camera, 0, VIDEO_BUF_ERROR);
				continue;
			}
			camera->job = fulmine_hal_job_last(base_of(dev));
			camera->filling = true;
		}
		if (!fulmine_hal_job_done(base_of(dev), camera->job)) {
			fulmine_hal_job_irq_enable(base_of(dev), FULMINE_JOB_IRQ_ENABLE_ONE);
			return;
		}
		uint32_t lines = fulmine_hal_camera_collect_at(base_of(dev), camera->job, &frame);

		buffer->driver_data = UINT_TO_POINTER(frame);
		hand_back(camera, lines, VIDEO_BUF_DONE);
	}
}

/* The next job starts at the top of a frame. */
static void stop(const struct device *dev)
{
	struct camera_data *camera = dev->data;

	fulmine_hal_job_irq_enable(base_of(dev), 0);
	fulmine_hal_camera_disable_at(base_of(dev));
	camera->streaming = false;
	camera->filling = false;
	camera->line = 0;
}

static void start(const struct device *dev)
{
	struct camera_data *camera = dev->data;

	fulmine_hal_camera_enable_at(base_of(dev),
				     camera->format.pixelformat == VIDEO_PIX_FMT_RGB24);
	camera->streaming = true;
	advance(dev);
}

/*
 * What hand_back() wakes must not run before the queue is whole again. A semaphore given under a
 * spinlock does not reschedule, so threads do that here.
 */
static void unlock(struct camera_data *camera, k_spinlock_key_t key)
{
	k_spin_unlock(&camera->lock, key);
	if (!k_is_in_isr()) {
		k_reschedule();
	}
}

static void camera_isr(const struct device *dev)
{
	struct camera_data *camera = dev->data;
	k_spinlock_key_t key = k_spin_lock(&camera->lock);

	fulmine_hal_job_irq_enable(base_of(dev), 0);
	fulmine_hal_job_irq_clear(base_of(dev));
	advance(dev);
	unlock(camera, key);
}

static int camera_set_stream(const struct device *dev, bool enable, enum video_buf_type type)
{
	struct camera_data *camera = dev->data;

	if (!has_input(dev)) {
		return -ENODEV;
	}
	k_spinlock_key_t key = k_spin_lock(&camera->lock);

	if (enable) {
		start(dev);
	} else {
		stop(dev);
	}
	unlock(camera, key);
	return 0;
}

static int camera_enqueue(const struct device *dev, struct video_buffer *buffer)
{
	struct camera_data *camera = dev->data;
	int error = -ENOBUFS;

	if (!has_input(dev)) {
		return -ENODEV;
	}
	if (buffer->size < camera->format.pitch) {
		LOG_ERR("%s: a buffer must hold a line of %u bytes", dev->name,
			camera->format.pitch);
		return -EINVAL;
	}
	if (!fulmine_hal_in_l2(buffer->buffer, buffer->size)) {
		LOG_ERR("%s: a buffer must lie in L2", dev->name);
		return -EFAULT;
	}
	k_spinlock_key_t key = k_spin_lock(&camera->lock);

	if (camera->held < CAPACITY) {
		camera->ring[(camera->first + camera->held++) % CAPACITY] = buffer;
		advance(dev);
		error = 0;
	}
	unlock(camera, key);
	return error;
}

static int camera_dequeue(const struct device *dev, struct video_buffer **buffer,
			  k_timeout_t timeout)
{
	struct camera_data *camera = dev->data;

	*buffer = NULL;
	if (k_sem_take(&camera->ready, K_NO_WAIT) != 0 &&
	    fulmine_sleep_on(&camera->ready, timeout) != 0) {
		return -EAGAIN;
	}
	K_SPINLOCK(&camera->lock)
	{
		*buffer = camera->ring[camera->first];
		camera->first = (camera->first + 1) % CAPACITY;
		camera->held--;
		camera->done--;
	}
	return 0;
}

static int camera_flush(const struct device *dev, bool cancel)
{
	struct camera_data *camera = dev->data;

	while (!cancel && camera->streaming && camera->done < camera->held) {
		k_sleep(K_MSEC(1));
	}
	k_spinlock_key_t key = k_spin_lock(&camera->lock);
	bool resume = camera->streaming && camera->filling;

	if (resume) {
		stop(dev);
	}
	while (camera->done < camera->held) {
		hand_back(camera, 0, VIDEO_BUF_ABORTED);
	}
	if (resume) {
		start(dev);
	}
	unlock(camera, key);
	return 0;
}

static int camera_get_format(const struct device *dev, struct video_format *format)
{
	struct camera_data *camera = dev->data;

	*format = camera->format;
	return has_input(dev) ? 0 : -ENODEV;
}

static void choose_format(struct camera_data *camera, uint32_t pixelformat)
{
	camera->format.pixelformat = pixelformat;
	camera->format.pitch =
		camera->format.width * video_bits_per_pixel(pixelformat) / BITS_PER_BYTE;
	camera->format.size = camera->format.pitch * camera->format.height;
}

static int camera_set_format(const struct device *dev, struct video_format *format)
{
	struct camera_data *camera = dev->data;
	size_t index;

	if (!has_input(dev)) {
		return -ENODEV;
	}
	if (video_format_caps_index(camera->caps, format, &index) != 0) {
		LOG_ERR("%s: the photos are grey or RGB24, at %u by %u", dev->name,
			camera->format.width, camera->format.height);
		return -ENOTSUP;
	}
	if (camera->streaming) {
		return -EBUSY;
	}
	choose_format(camera, format->pixelformat);
	*format = camera->format;
	return 0;
}

static int camera_get_caps(const struct device *dev, struct video_caps *caps)
{
	struct camera_data *camera = dev->data;

	caps->format_caps = camera->caps;
	caps->min_vbuf_count = 1;
	return has_input(dev) ? 0 : -ENODEV;
}

/* It also serves for setting one: there is one rate, and the caller is told it. */
static int camera_get_frmival(const struct device *dev, struct video_frmival *interval)
{
	*interval = (struct video_frmival){SECOND_MILLIHERTZ,
					   fulmine_hal_camera_rate_millihertz_at(base_of(dev))};
	return has_input(dev) ? 0 : -ENODEV;
}

static int camera_enum_frmival(const struct device *dev, struct video_frmival_enum *entry)
{
	entry->type = VIDEO_FRMIVAL_TYPE_DISCRETE;
	return entry->index == 0 ? camera_get_frmival(dev, &entry->discrete) : -EINVAL;
}

static int camera_set_signal(const struct device *dev, struct k_poll_signal *signal)
{
	struct camera_data *camera = dev->data;

	if (camera->signal != NULL && signal != NULL) {
		return -EALREADY;
	}
	camera->signal = signal;
	return 0;
}

static int camera_init(const struct device *dev)
{
	struct camera_data *camera = dev->data;
	static const uint32_t formats[] = {VIDEO_PIX_FMT_GREY, VIDEO_PIX_FMT_RGB24};
	const struct camera_config *config = dev->config;
	uint32_t width = fulmine_hal_camera_width_at(base_of(dev));
	uint32_t height = fulmine_hal_camera_height_at(base_of(dev));

	for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
		camera->caps[i] =
			(struct video_format_cap){formats[i], width, width, height, height, 1, 1};
	}
	camera->format = (struct video_format){
		.type = VIDEO_BUF_TYPE_OUTPUT, .width = width, .height = height};
	choose_format(camera, VIDEO_PIX_FMT_GREY);
	k_sem_init(&camera->ready, 0, CAPACITY);
	config->connect_irq();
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

#define CAMERA_DEFINE(inst)                                                                        \
	FULMINE_IRQ_CONNECTOR_DEFINE(inst, camera_isr)                                             \
	static const struct camera_config config_##inst = {                                        \
		.base = DT_INST_REG_ADDR(inst),                                                    \
		.connect_irq = FULMINE_IRQ_CONNECTOR(inst),                                        \
	};                                                                                         \
	static struct camera_data data_##inst;                                                     \
	DEVICE_DT_INST_DEFINE(inst, camera_init, NULL, &data_##inst, &config_##inst, POST_KERNEL,  \
			      CONFIG_VIDEO_INIT_PRIORITY, &camera_api);

DT_INST_FOREACH_STATUS_OKAY(CAMERA_DEFINE)
