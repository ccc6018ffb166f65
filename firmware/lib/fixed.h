/* SPDX-License-Identifier: Apache-2.0 */

/* Fixed-point helpers. Qn means n fractional bits. */

#ifndef FULMINE_FIXED_H_
#define FULMINE_FIXED_H_

#include <stdint.h>

/*
 * The kernels are built for speed even in an application built for size. They fill the register
 * file, and GCC's first scheduling pass would make them spill.
 */
#if defined(__riscv) && !defined(__clang__)
#pragma GCC optimize("O2", "no-schedule-insns")
#endif

/* After the pragma, so that its functions are built as their callers are. */
#include <fulmine/dsp.h>

/* Keeps a small array in registers. */
#define UNROLLED _Pragma("GCC unroll 16")
#define INLINE   static inline __attribute__((always_inline))

/* The upper word of a product: one instruction on RV32IM. */
INLINE int32_t mul_high(int32_t a, int32_t b)
{
	return (int32_t)(((int64_t)a * b) >> 32);
}

INLINE uint32_t mul_high_unsigned(uint32_t a, uint32_t b)
{
	return (uint32_t)(((uint64_t)a * b) >> 32);
}

INLINE int32_t shift_rounded(int32_t value, int bits)
{
	return (value + (1 << (bits - 1))) >> bits;
}

INLINE int32_t magnitude(int32_t value)
{
	return value < 0 ? -value : value;
}

INLINE int bit_length(uint64_t value)
{
	return value == 0 ? 0 : 64 - __builtin_clzll(value);
}

/*
 * In Q16, with this many of the fractional bits worked out: each squaring of the mantissa yields
 * one. The value must not be 0.
 */
INLINE int32_t log2_q16(uint64_t value, int bits)
{
	const int zeros = __builtin_clzll(value);
	uint32_t mantissa = (uint32_t)((value << zeros) >> 32); /* Q31 */
	int32_t result = 63 - zeros;

	UNROLLED
	for (int bit = 0; bit < bits; bit++) {
		const uint32_t square = mul_high_unsigned(mantissa, mantissa); /* Q30 */
		const uint32_t carry = square >> 31;

		result = 2 * result + (int32_t)carry;
		mantissa = square << (carry ^ 1);
	}
	return result * (65536 >> bits);
}

#endif /* FULMINE_FIXED_H_ */
