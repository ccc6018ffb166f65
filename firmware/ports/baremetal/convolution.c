/* SPDX-License-Identifier: Apache-2.0 */
#include <fulmine/port/convolution.h>

#include <fulmine/hal/job.h>

#include "../chip/hwce_layer.h"

int fulmine_convolution_start(const struct fulmine_convolution *layer)
{
	return fulmine_hwce_layer_start(FULMINE_HWCE_BASE, layer);
}

int fulmine_convolution_wait(void)
{
	return fulmine_hal_job_finish(FULMINE_HWCE_BASE);
}
