/* SPDX-License-Identifier: Apache-2.0 */
/*
 * HWCRYPT; docs/reference/hwcrypt.md defines the ciphers. Define FULMINE_HAL_PARTS where the engine
 * is a part of another platform. All of its memory then counts as L1.
 */
#ifndef FULMINE_HAL_HWCRYPT_H
#define FULMINE_HAL_HWCRYPT_H

#include <fulmine/hal/job.h>
#include <fulmine/regs/hwcrypt.h>

/** The CONFIG bits for a sponge with a rate of 2^rate_log2 bits. */
#define FULMINE_HAL_HWCRYPT_SPONGE(rate_log2, rounds)                                              \
	((rate_log2) << FULMINE_HWCRYPT_CONFIG_RATE_SHIFT |                                        \
	 (rounds) << FULMINE_HWCRYPT_CONFIG_ROUNDS_SHIFT)

#define FULMINE_HAL_HWCRYPT_TAG_SIZE 16

/** The least staging that fulmine_hal_hwcrypt_run() takes. */
#define FULMINE_HAL_HWCRYPT_MIN_STAGING 128

/** Sets a key of 16 bytes, or XTS's 32, for the following jobs. */
void fulmine_hal_hwcrypt_key_at(uintptr_t base, const uint8_t *key, size_t length);

/** Takes the key from the key store instead. Returns 0 or -ENOENT. */
int fulmine_hal_hwcrypt_key_slot_at(uintptr_t base, unsigned int slot);

void fulmine_hal_hwcrypt_iv_at(uintptr_t base, const uint8_t iv[16]);

/** Says where in L1 AEAD's tag is written or checked. */
void fulmine_hal_hwcrypt_tag_at(uintptr_t base, const void *tag);

/** Queues a job within L1. `config` is a FULMINE_HWCRYPT_OP_* with FULMINE_HWCRYPT_CONFIG_* bits.
 */
void fulmine_hal_hwcrypt_start_at(uintptr_t base, uint32_t config, const void *in, void *out,
				  size_t length);

/** Drops pending jobs and wipes the keys. */
void fulmine_hal_hwcrypt_clear_at(uintptr_t base);

/** An operation on buffers of any size, anywhere in memory. */
struct fulmine_hal_hwcrypt_op {
	uint32_t config;
	const void *in;
	void *out; /* the same as `in`, or apart from it */
	size_t length;
	uint8_t *tag; /* for AEAD with LAST */
	/* L1 for the tiles, which keeps the last one's output. */
	void *staging;
	size_t staging_size;
	/* If set, it sleeps until a tile's job is done; what it returns below 0 ends the operation.
	 */
	int (*sleep)(uint32_t job, void *context);
	void *context;
};

/** Runs the operation, tile by tile, with the key and IV as set. Errors as in job.h. */
int fulmine_hal_hwcrypt_run_at(uintptr_t base, const struct fulmine_hal_hwcrypt_op *op);

/* The same for the chip's own. */
static inline void fulmine_hal_hwcrypt_key(const uint8_t *key, size_t length)
{
	fulmine_hal_hwcrypt_key_at(FULMINE_HWCRYPT_BASE, key, length);
}

static inline int fulmine_hal_hwcrypt_key_slot(unsigned int slot)
{
	return fulmine_hal_hwcrypt_key_slot_at(FULMINE_HWCRYPT_BASE, slot);
}

static inline void fulmine_hal_hwcrypt_iv(const uint8_t iv[16])
{
	fulmine_hal_hwcrypt_iv_at(FULMINE_HWCRYPT_BASE, iv);
}

static inline void fulmine_hal_hwcrypt_tag(const void *tag)
{
	fulmine_hal_hwcrypt_tag_at(FULMINE_HWCRYPT_BASE, tag);
}

static inline void fulmine_hal_hwcrypt_start(uint32_t config, const void *in, void *out,
					     size_t length)
{
	fulmine_hal_hwcrypt_start_at(FULMINE_HWCRYPT_BASE, config, in, out, length);
}

static inline void fulmine_hal_hwcrypt_clear(void)
{
	fulmine_hal_hwcrypt_clear_at(FULMINE_HWCRYPT_BASE);
}

static inline int fulmine_hal_hwcrypt_run(const struct fulmine_hal_hwcrypt_op *op)
{
	return fulmine_hal_hwcrypt_run_at(FULMINE_HWCRYPT_BASE, op);
}

#endif /* FULMINE_HAL_HWCRYPT_H */
