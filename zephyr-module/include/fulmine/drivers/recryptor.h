/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * @brief What only Recryptor offers: the bank's commands, binary fields and Keccak-f[1600].
 *
 * Its AES is behind Zephyr's crypto API, and its SHA-3 behind <fulmine/drivers/hash.h>.
 *
 * FULMINE_RECRYPTOR_ROW(0) to FULMINE_RECRYPTOR_ROW(FULMINE_RECRYPTOR_USER_ROWS - 1) are the
 * application's, and only its own commands change them. Each call here clears the rows above.
 * Calls are synchronous, and threads take turns.
 *
 * Every call may give:
 *
 * | Code | Cause |
 * |---|---|
 * | -EINVAL | A missing buffer |
 * | -ENOTSUP | The device is not Recryptor. |
 * | -EPERM | A call from an ISR |
 */

#ifndef FULMINE_DRIVERS_RECRYPTOR_H_
#define FULMINE_DRIVERS_RECRYPTOR_H_

#include <zephyr/device.h>

#include <fulmine/recryptor/fields.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * Runs commands in order. The FULMINE_RECRYPTOR_DO_* macros make them. Round keys and the
 * rotator's input last only until the call returns.
 *
 * @retval -EINVAL A command was refused. Those before it have run, and no later one.
 */
int fulmine_recryptor_run(const struct device *dev,
			  const struct fulmine_recryptor_command *commands, size_t count);

/**
 * Multiplies in GF(2^degree), modulo the polynomial of NIST's curves. An element is
 * FULMINE_RECRYPTOR_WORDS(degree) words, lowest first. `product` may be a factor.
 *
 * @retval -EINVAL The degree is not 163, 233, 283 or 409, or a factor has a bit from `degree` up.
 */
int fulmine_recryptor_multiply(const struct device *dev, uint32_t degree, uint32_t *product,
			       const uint32_t *x, const uint32_t *y);

/** Keccak-f[1600], in place. Lane (x, y) is at 5y + x. */
int fulmine_recryptor_keccak(const struct device *dev, uint64_t state[25]);

#ifdef __cplusplus
}
#endif

#endif /* FULMINE_DRIVERS_RECRYPTOR_H_ */
