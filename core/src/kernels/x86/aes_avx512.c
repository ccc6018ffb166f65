/* SPDX-License-Identifier: Apache-2.0 */
#include "../aes_path.h"

#ifdef __x86_64__
#define VECTOR_BITS 512
#define FEATURES    "aes,pclmul,avx512bw,vaes,vpclmulqdq"
#include "aes_vector.h"

static bool usable(void)
{
	return __builtin_cpu_supports("aes") && __builtin_cpu_supports("pclmul") &&
	       __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("vaes") &&
	       __builtin_cpu_supports("vpclmulqdq");
}

const struct fulmine_aes_path fulmine_aes_avx512 = {
	.name = "VAES, AVX-512",
	.usable = usable,
	.ecb = ecb,
	.round = round_on_blocks,
	.xex = xex,
};
#endif
