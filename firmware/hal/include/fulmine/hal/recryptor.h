/* SPDX-License-Identifier: Apache-2.0 */
/*
 * Recryptor: logic inside an SRAM bank. AES and SHA-3 are in <fulmine/aes_engine.h> and
 * <fulmine/hash_engine.h>. The calls here give 0, -EINVAL, or -EPERM if it is off.
 */
#ifndef FULMINE_HAL_RECRYPTOR_H
#define FULMINE_HAL_RECRYPTOR_H

#include <fulmine/hal/mmio.h>
#include <fulmine/recryptor/fields.h>

/* Zephyr's build takes it from the devicetree. */
#ifndef FULMINE_HAL_RECRYPTOR_BASE
#define FULMINE_HAL_RECRYPTOR_BASE FULMINE_RECRYPTOR_BASE
#endif

#ifdef __cplusplus
extern "C" {
#endif

/** Turning it off clears the rows from FULMINE_RECRYPTOR_USER_ROWS up. */
static inline void fulmine_hal_recryptor_power(bool on)
{
	fulmine_hal_write(FULMINE_HAL_RECRYPTOR_BASE + FULMINE_RECRYPTOR_POWER, on);
}

/** The cycles that the bank has worked, without those of the hart. */
static inline uint32_t fulmine_hal_recryptor_cycles(void)
{
	return fulmine_hal_read(FULMINE_HAL_RECRYPTOR_BASE + FULMINE_RECRYPTOR_CYCLES);
}

/** With false, the hart issues each command of every program, as on a chip that has none. */
void fulmine_hal_recryptor_use_state_machines(bool use);

/** Runs commands in order. After one that is refused, none runs. */
int fulmine_hal_recryptor_run(const struct fulmine_recryptor_command *commands, size_t count);

/**
 * Multiplies in GF(2^degree), for a degree of 163, 233, 283 or 409. Each element has
 * FULMINE_RECRYPTOR_WORDS(degree) words and no bit from `degree` up. `product` may be a factor.
 */
int fulmine_hal_recryptor_multiply(uint32_t degree, uint32_t *product, const uint32_t *x,
				   const uint32_t *y);

/** Keccak-f[1600], in place. Lane (x, y) is at 5y + x. */
int fulmine_hal_recryptor_keccak(uint64_t state[25]);

#ifdef __cplusplus
}
#endif

#endif /* FULMINE_HAL_RECRYPTOR_H */
