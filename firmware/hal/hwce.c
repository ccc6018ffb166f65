/* SPDX-License-Identifier: Apache-2.0 */
#include <fulmine/hal/hwce.h>

#define SET(name, value) fulmine_hal_write(base + FULMINE_HWCE_##name, value)

/* A stride in 16-bit words goes into the upper half, in bytes. */
#define STRIDE(words) ((uint32_t)(words) << 17)

/* A width or size that the engine lacks gets the code that it refuses. */
static uint32_t config_of(const struct fulmine_hal_hwce_job *job)
{
	uint32_t vector = job->weight_bits == 16  ? FULMINE_HWCE_WEIGHTS_BITS16
			  : job->weight_bits == 8 ? FULMINE_HWCE_WEIGHTS_BITS8
			  : job->weight_bits == 4 ? FULMINE_HWCE_WEIGHTS_BITS4
						  : 3;
	uint32_t filter = job->size == 5   ? FULMINE_HWCE_FILTER_SIZE5
			  : job->size == 3 ? FULMINE_HWCE_FILTER_SIZE3
					   : 3;

	return STRIDE(job->weight_stride) | filter << FULMINE_HWCE_CONFIG_FILTER_SHIFT |
	       vector << FULMINE_HWCE_CONFIG_VECTOR_SHIFT |
	       (job->is_unsigned ? FULMINE_HWCE_CONFIG_UNSIGNED : 0) |
	       (job->y_in[0] == NULL ? FULMINE_HWCE_CONFIG_NO_Y_IN : 0) |
	       (job->flip ? 0 : FULMINE_HWCE_CONFIG_NO_FLIP) |
	       (job->qf & FULMINE_HWCE_CONFIG_QF_MASK);
}

void fulmine_hal_hwce_start_at(uintptr_t base, const struct fulmine_hal_hwce_job *job)
{
	uint16_t x_words = (job->width + 1) / 2;
	uint16_t y_words = (job->width - job->size + 2) / 2;
	uint16_t y_lines = job->height - job->size + 1;

	SET(Y_SIZE, (uint32_t)y_words * y_lines * job->outputs);
	SET(Y_LINE, STRIDE(job->y_line_stride) | y_words);
	SET(Y_FEATURE, STRIDE(job->y_feature_stride) | y_lines);
	for (unsigned int lane = 0;
	     lane < FULMINE_HAL_HWCE_MAX_LANES && lane * job->weight_bits < 16; lane++) {
		SET(Y_OUT(FULMINE_HAL_HWCE_MAX_LANES - 1 - lane), (uintptr_t)job->y_out[lane]);
		SET(Y_IN(FULMINE_HAL_HWCE_MAX_LANES - 1 - lane), (uintptr_t)job->y_in[lane]);
	}
	SET(X_SIZE, (uint32_t)x_words * job->height * job->inputs);
	SET(X_LINE, STRIDE(job->x_line_stride) | x_words);
	SET(X_FEATURE, STRIDE(job->x_feature_stride) | job->height);
	SET(X, (uintptr_t)job->x);
	SET(WEIGHTS, (uintptr_t)job->weights);
	SET(FEATURES, (uint32_t)job->outputs << FULMINE_HWCE_FEATURES_OUTPUTS_SHIFT | job->inputs);
	SET(CONFIG, config_of(job));
	SET(LINE_BUFFER,
	    (uint32_t)job->constant << FULMINE_HWCE_LINE_BUFFER_CONSTANT_SHIFT | job->width);
	SET(TRIGGER, 1);
}
