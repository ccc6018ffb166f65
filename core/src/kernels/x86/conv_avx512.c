/* SPDX-License-Identifier: Apache-2.0 */
#include "../conv_path.h"

#ifdef __x86_64__
#define VECTOR_BITS 512
#define FEATURES    "avx512bw,avx512vnni"
#include "conv_vector.h"

static bool usable(void)
{
	return __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vnni");
}

const struct fulmine_conv_path fulmine_conv_avx512 = {
	.name = "AVX-512 VNNI",
	.usable = usable,
	.pixels = PIXELS,
	.run = run,
};
#endif
