/* SPDX-License-Identifier: Apache-2.0 */
#include "../conv_path.h"

#ifdef __x86_64__
#define VECTOR_BITS 256
#define FEATURES    "avx2"
#include "conv_vector.h"

static bool usable(void)
{
	return __builtin_cpu_supports("avx2");
}

const struct fulmine_conv_path fulmine_conv_avx2 = {
	.name = "AVX2",
	.usable = usable,
	.pixels = PIXELS,
	.run = run,
};
#endif
