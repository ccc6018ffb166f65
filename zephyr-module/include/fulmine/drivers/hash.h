/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * @brief The hashes that Zephyr's API has no names for: MD5 and SHA-1 on HASK, SHA-3 on Recryptor.
 *
 * Begin a session here, and go on with Zephyr's hash_update(), hash_compute() and
 * hash_free_session(). hash_compute() writes fulmine_hash_digest_size() bytes, and the session
 * then takes a new message; so it does after an error. Operations are synchronous, and give -EINVAL
 * without a session or a buffer, and -EPERM in an ISR.
 */

#ifndef FULMINE_DRIVERS_HASH_H_
#define FULMINE_DRIVERS_HASH_H_

#include <errno.h>

#include <zephyr/crypto/crypto.h>

#include <fulmine/hash_engine.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * Begins a hash session. The context must stay where it is while the session lasts.
 *
 * @retval -ENOTSUP The device lacks the algorithm or a flag.
 * @retval -ENOSPC All CONFIG_FULMINE_CRYPTO_HASH_SESSIONS are in use.
 * @retval -ENOSYS The device is another vendor's.
 */
#ifdef CONFIG_FULMINE_CRYPTO_ENGINE
int fulmine_hash_begin_session(const struct device *dev, struct hash_ctx *ctx,
			       enum fulmine_hash_algorithm algorithm);
#else
static inline int fulmine_hash_begin_session(const struct device *dev, struct hash_ctx *ctx,
					     enum fulmine_hash_algorithm algorithm)
{
	return -ENOTSUP;
}
#endif

#ifdef __cplusplus
}
#endif

#endif /* FULMINE_DRIVERS_HASH_H_ */
