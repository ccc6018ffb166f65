/* SPDX-License-Identifier: Apache-2.0 */
/* The ciphers of 64-bit blocks. Each of these loads its program and keys, for one direction. */
#ifndef FULMINE_HAL_HASK_CIPHERS_H
#define FULMINE_HAL_HASK_CIPHERS_H

#include <errno.h>

#include <fulmine/hal/hask.h>
#include <fulmine/modes.h>

#define BLOCK_SIZE 8

int fulmine_hal_hask_blowfish(const uint8_t *key, size_t length, bool encrypt);
int fulmine_hal_hask_cast128(const uint8_t *key, size_t length, bool encrypt);
int fulmine_hal_hask_idea(const uint8_t *key, size_t length, bool encrypt);

static inline uint32_t big_endian(const uint8_t bytes[4])
{
	return (uint32_t)bytes[0] << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3];
}

#endif /* FULMINE_HAL_HASK_CIPHERS_H */
