/* SPDX-License-Identifier: Apache-2.0 */
/* For the small maps of a network's last layers, such as 7 by 7. */
#include "../conv_path.h"

#ifdef __x86_64__
#define VECTOR_BITS 64
#define FEATURES    "sse4.1"
#include "conv_vector.h"

static bool usable(void)
{
	return __builtin_cpu_supports("sse4.1");
}

const struct fulmine_conv_path fulmine_conv_narrow = {
	.name = "SSE4.1, half a vector",
	.usable = usable,
	.pixels = PIXELS,
	.run = run,
};
#endif
