/* SPDX-License-Identifier: Apache-2.0 */
#ifndef FULMINE_PORTS_CHIP_HWCE_LAYER_H
#define FULMINE_PORTS_CHIP_HWCE_LAYER_H

#include <fulmine/convolution.h>

/** Queues the jobs of the HWCE at `base` for a layer that lies in L1. Returns 0 or -EINVAL. */
int fulmine_hwce_layer_start(uintptr_t base, const struct fulmine_convolution *layer);

#endif /* FULMINE_PORTS_CHIP_HWCE_LAYER_H */
