/* SPDX-License-Identifier: Apache-2.0 */
#include "hwce_layer.h"

#include <fulmine/hal/hwce.h>

/* Outputs from `first` on: `groups` passes of `lanes` maps each, in strips that fit the line
 * buffer. */
static void start_outputs(uintptr_t base, const struct fulmine_convolution *layer, size_t first,
			  size_t groups, size_t lanes)
{
	size_t margin = layer->size - 1;
	struct fulmine_hal_hwce_job job = {
		.height = layer->height,
		.x_line_stride = layer->x_strides.line,
		.x_feature_stride = layer->x_strides.map,
		.inputs = layer->inputs,
		.weights =
			layer->weights + fulmine_convolution_words(first, layer->inputs,
								   layer->size, layer->weight_bits),
		.weight_stride = layer->size * layer->size,
		.size = layer->size,
		.weight_bits = layer->weight_bits,
		.y_line_stride = layer->y_strides.line,
		.y_feature_stride = lanes * layer->y_strides.map,
		.outputs = groups,
		.constant = layer->constant,
		.qf = layer->qf,
	};

	for (size_t column = 0; column + margin < layer->width; column += job.width - margin) {
		size_t left = layer->width - column;

		job.x = layer->x + column;
		job.width = left < FULMINE_HAL_HWCE_MAX_WIDTH ? left : FULMINE_HAL_HWCE_MAX_WIDTH;
		for (size_t lane = 0; lane < lanes; lane++) {
			size_t offset = (first + lane) * layer->y_strides.map + column;

			job.y_out[lane] = layer->y + offset;
			job.y_in[lane] = layer->y_in != NULL ? layer->y_in + offset : NULL;
		}
		fulmine_hal_hwce_start_at(base, &job);
	}
}

int fulmine_hwce_layer_start(uintptr_t base, const struct fulmine_convolution *layer)
{
	struct fulmine_convolution checked;
	int error = fulmine_convolution_check(layer, &checked);

	if (error < 0) {
		return error;
	}

	size_t lanes = 16 / layer->weight_bits;
	size_t rest = layer->outputs % lanes;

	if (layer->outputs >= lanes) {
		start_outputs(base, &checked, 0, layer->outputs / lanes, lanes);
	}
	if (rest > 0) {
		start_outputs(base, &checked, layer->outputs - rest, 1, rest);
	}
	return 0;
}
