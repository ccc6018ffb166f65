/* SPDX-License-Identifier: Apache-2.0 */
/* The uDMA's camera. Its jobs are as in job.h. */
#ifndef FULMINE_HAL_CAMERA_H
#define FULMINE_HAL_CAMERA_H

#include <fulmine/hal/job.h>
#include <fulmine/regs/camera.h>

/** 0 if the run has no photos. */
static inline uint16_t fulmine_hal_camera_width_at(uintptr_t base)
{
	return fulmine_hal_read(base + FULMINE_CAMERA_SHAPE);
}

static inline uint16_t fulmine_hal_camera_height_at(uintptr_t base)
{
	return fulmine_hal_read(base + FULMINE_CAMERA_SHAPE) >> FULMINE_CAMERA_SHAPE_HEIGHT_SHIFT;
}

static inline uint32_t fulmine_hal_camera_rate_millihertz_at(uintptr_t base)
{
	return fulmine_hal_read(base + FULMINE_CAMERA_RATE);
}

static inline void fulmine_hal_camera_enable_at(uintptr_t base, bool rgb)
{
	fulmine_hal_write(base + FULMINE_CAMERA_CONTROL,
			  FULMINE_CAMERA_CONTROL_ENABLE | (rgb ? FULMINE_CAMERA_CONTROL_RGB : 0));
}

static inline void fulmine_hal_camera_disable_at(uintptr_t base)
{
	fulmine_hal_write(base + FULMINE_CAMERA_CONTROL, 0);
}

/** Queues a buffer in L2 for the next lines, up to the end of their frame. Errors as in job.h. */
static inline int fulmine_hal_camera_start_at(uintptr_t base, void *pixels, uint32_t lines)
{
	fulmine_hal_write(base + FULMINE_CAMERA_ADDRESS, (uintptr_t)pixels);
	fulmine_hal_write(base + FULMINE_CAMERA_LINES, lines);
	fulmine_hal_write(base + FULMINE_CAMERA_START, 1);
	return fulmine_hal_job_error(base);
}

/**
 * Once `job` is done, books the wait for it as idle time. The results are those of the last job
 * that finished, so collect each job before the next can.
 *
 * @param frame If not NULL, gets the frame's number.
 * @return The lines stored: 0 at the end of the input.
 */
static inline uint32_t fulmine_hal_camera_collect_at(uintptr_t base, uint32_t job, uint32_t *frame)
{
	fulmine_hal_job_wait(base, job);
	if (frame != NULL) {
		*frame = fulmine_hal_read(base + FULMINE_CAMERA_FRAME);
	}
	return fulmine_hal_read(base + FULMINE_CAMERA_STORED);
}

/* The same for the chip's own. */
static inline uint16_t fulmine_hal_camera_width(void)
{
	return fulmine_hal_camera_width_at(FULMINE_CAMERA_BASE);
}

static inline uint16_t fulmine_hal_camera_height(void)
{
	return fulmine_hal_camera_height_at(FULMINE_CAMERA_BASE);
}

static inline uint32_t fulmine_hal_camera_rate_millihertz(void)
{
	return fulmine_hal_camera_rate_millihertz_at(FULMINE_CAMERA_BASE);
}

static inline void fulmine_hal_camera_enable(bool rgb)
{
	fulmine_hal_camera_enable_at(FULMINE_CAMERA_BASE, rgb);
}

static inline void fulmine_hal_camera_disable(void)
{
	fulmine_hal_camera_disable_at(FULMINE_CAMERA_BASE);
}

static inline int fulmine_hal_camera_start(void *pixels, uint32_t lines)
{
	return fulmine_hal_camera_start_at(FULMINE_CAMERA_BASE, pixels, lines);
}

static inline uint32_t fulmine_hal_camera_collect(uint32_t job, uint32_t *frame)
{
	return fulmine_hal_camera_collect_at(FULMINE_CAMERA_BASE, job, frame);
}

#endif /* FULMINE_HAL_CAMERA_H */
