/* SPDX-License-Identifier: Apache-2.0 */
/* Code that a program writes for itself: a routine that returns a number below 2,048. */
#ifndef ROUTINE_H
#define ROUTINE_H

#include <stdint.h>

#define ROUTINE_WORDS 2

static inline void write_routine(uint32_t *code, uint32_t result)
{
	code[0] = result << 20 | 0x513; /* li a0, result */
	code[1] = 0x8067;               /* ret */
}

static inline int call_routine(const uint32_t *code)
{
	return ((int (*)(void))(uintptr_t)code)();
}

#endif
