/* SPDX-License-Identifier: Apache-2.0 */
/*
 * One vocabulary for x86's vector widths, so that each kernel is written once.
 *
 * The including file defines VECTOR_BITS, and FEATURES for the compiler's target attribute. Only
 * functions marked VECTOR_CODE use those features, so the library loads on any x86-64.
 */
#ifndef FULMINE_KERNELS_X86_VECTOR_H
#define FULMINE_KERNELS_X86_VECTOR_H

#include <immintrin.h>

#define VECTOR_BYTES (VECTOR_BITS / 8)
#define VECTOR_CODE  static __attribute__((target(FEATURES)))
/* Inlining makes mode arguments constant, which leaves inner loops free of branches. */
#define VECTOR_INLINE VECTOR_CODE inline __attribute__((always_inline))

/* V(add_epi32) and V_BITS(xor) name the intrinsics of the chosen width. */
#if VECTOR_BITS == 64 /* the lower half of a register */
typedef __m128i vector;
#define V(name)      _mm_##name
#define V_BITS(name) _mm_##name##_si64
#elif VECTOR_BITS == 128
typedef __m128i vector;
#define V(name)      _mm_##name
#define V_BITS(name) _mm_##name##_si128
#elif VECTOR_BITS == 256
typedef __m256i vector;
#define V(name)      _mm256_##name
#define V_BITS(name) _mm256_##name##_si256
#else
typedef __m512i vector;
#define V(name)      _mm512_##name
#define V_BITS(name) _mm512_##name##_si512
#endif

VECTOR_INLINE vector load(const void *from)
{
	return V_BITS(loadu)(from);
}

VECTOR_INLINE void store(void *to, vector value)
{
	V_BITS(storeu)(to, value);
}

#endif
