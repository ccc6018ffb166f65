/* SPDX-License-Identifier: Apache-2.0 */
/* HWCE; docs/reference/hwce.md defines the arithmetic. */
#ifndef FULMINE_HAL_HWCE_H
#define FULMINE_HAL_HWCE_H

#include <fulmine/hal/job.h>
#include <fulmine/regs/hwce.h>

#define FULMINE_HAL_HWCE_MAX_WIDTH 64
#define FULMINE_HAL_HWCE_MAX_LANES 4

/** Everything is in L1, and strides count pixels or weight words, up to 32,767. */
struct fulmine_hal_hwce_job {
	const int16_t *x;
	uint16_t width; /* of x; y is `size` - 1 narrower and shorter */
	uint16_t height;
	uint16_t x_line_stride;
	uint16_t x_feature_stride;
	uint16_t inputs;

	/* For each output feature, one filter of size * size packed words per input feature. */
	const uint16_t *weights;
	uint16_t weight_stride;
	uint8_t size;        /* 3 or 5 */
	uint8_t weight_bits; /* 16, 8 or 4: 1, 2 or 4 lanes */

	/* By lane. A NULL y_out leaves its lane out. If y_in[0] is NULL, all start from `constant`.
	 */
	const int16_t *y_in[FULMINE_HAL_HWCE_MAX_LANES];
	int16_t *y_out[FULMINE_HAL_HWCE_MAX_LANES];
	uint16_t y_line_stride;
	uint16_t y_feature_stride;
	uint16_t outputs; /* features in each lane */
	int16_t constant;

	uint8_t qf;
	bool is_unsigned;
	bool flip;
};

/** Queues a job; with both slots taken, it stalls. A refusal shows in fulmine_hal_job_error(). */
void fulmine_hal_hwce_start_at(uintptr_t base, const struct fulmine_hal_hwce_job *job);

/** Drops the pending jobs. */
static inline void fulmine_hal_hwce_clear_at(uintptr_t base)
{
	fulmine_hal_write(base + FULMINE_HWCE_SOFT_CLEAR, 1);
}

/* The same for the chip's own. */
static inline void fulmine_hal_hwce_start(const struct fulmine_hal_hwce_job *job)
{
	fulmine_hal_hwce_start_at(FULMINE_HWCE_BASE, job);
}

static inline void fulmine_hal_hwce_clear(void)
{
	fulmine_hal_hwce_clear_at(FULMINE_HWCE_BASE);
}

#endif /* FULMINE_HAL_HWCE_H */
