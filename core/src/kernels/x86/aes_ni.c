/* SPDX-License-Identifier: Apache-2.0 */
#include "../aes_path.h"

#ifdef __x86_64__
#define VECTOR_BITS 128
#define FEATURES    "aes,pclmul,sse4.1"
#include "aes_vector.h"

static bool usable(void)
{
	return __builtin_cpu_supports("aes") && __builtin_cpu_supports("pclmul") &&
	       __builtin_cpu_supports("sse4.1");
}

const struct fulmine_aes_path fulmine_aes_ni = {
	.name = "AES-NI",
	.usable = usable,
	.ecb = ecb,
	.round = round_on_blocks,
	.xex = xex,
};
#endif
