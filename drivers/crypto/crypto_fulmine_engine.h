/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The backend that the options of the board share, over their AES and hash engines in the HAL.
 * They draw power while on, so one holds a key only for as long as its device is locked.
 */

#ifndef FULMINE_DRIVERS_CRYPTO_FULMINE_ENGINE_H_
#define FULMINE_DRIVERS_CRYPTO_FULMINE_ENGINE_H_

#include <fulmine/aes_engine.h>
#include <fulmine/hash_engine.h>

#include "crypto_fulmine.h"

struct crypto_fulmine_engine {
	const struct fulmine_aes_engine *aes;
	/* Ends with NULL, or is NULL. */
	const struct fulmine_hash_engine *const *hashes;
	/* The rest of the node's properties, in the option's own type, or NULL. */
	const void *properties;
};

struct crypto_fulmine_engine_data {
	struct crypto_fulmine_data common;
	struct fulmine_aes_xts unit;
	uint8_t batch[FULMINE_MODES_BATCH] __aligned(4);
	unsigned int holds;
	/* The engine is on, with the key of the session that counts as loaded. */
	bool keyed;
};

static inline const struct crypto_fulmine_engine *crypto_fulmine_engine_of(const struct device *dev)
{
	return ((const struct crypto_fulmine_backend *)dev->config)->engine;
}

/*
 * Defines the device of instance `n` of DT_DRV_COMPAT.
 *
 * init:     an init function, or NULL
 * keys:     aes128 or aes_any, for the sizes of key that the engine takes
 * the rest: the members of struct crypto_fulmine_engine
 */
#define CRYPTO_FULMINE_ENGINE_DEFINE(n, init, keys, ...)                                           \
	BUILD_ASSERT(n == 0, "A board has room for one of each option");                           \
	static const struct crypto_fulmine_engine option_engine_##n = {__VA_ARGS__};               \
	static struct crypto_fulmine_engine_data option_data_##n = {                               \
		.common.lock = Z_MUTEX_INITIALIZER(option_data_##n.common.lock),                   \
	};                                                                                         \
	static const struct crypto_fulmine_backend option_config_##n = {                           \
		.key_caps = CAP_RAW_KEY | CAP_OPAQUE_KEY_HNDL,                                     \
		.batch = option_data_##n.batch,                                                    \
		.supports = crypto_fulmine_supports_##keys,                                        \
		.hold = crypto_fulmine_engine_hold,                                                \
		.load = crypto_fulmine_engine_load,                                                \
		.unload = crypto_fulmine_engine_unload,                                            \
		.ecb = crypto_fulmine_engine_ecb,                                                  \
		.extension = crypto_fulmine_engine_xts,                                            \
		.engine = &option_engine_##n,                                                      \
	};                                                                                         \
	DEVICE_DT_INST_DEFINE(n, init, NULL, &option_data_##n, &option_config_##n, POST_KERNEL,    \
			      CONFIG_CRYPTO_INIT_PRIORITY, &crypto_fulmine_api);

/* As below, for a call of one option's own. Gives -ENOTSUP unless the device has this engine. */
int crypto_fulmine_engine_claim_as(const struct device *dev, const struct fulmine_aes_engine *aes);

/*
 * Takes the engine for anything but AES, until crypto_fulmine_unlock(). A session's key is wiped
 * from it, and loaded again when next needed. Gives -EPERM in an ISR.
 */
int crypto_fulmine_engine_claim(const struct device *dev);

void crypto_fulmine_engine_hold(const struct device *dev, bool hold);
int crypto_fulmine_engine_load(const struct device *dev,
			       const struct crypto_fulmine_session *session);
void crypto_fulmine_engine_unload(const struct device *dev);
int crypto_fulmine_engine_ecb(void *session, bool encrypt, const uint8_t *in, uint8_t *out,
			      size_t length);
int crypto_fulmine_engine_xts(const struct crypto_fulmine_job *job);

#endif /* FULMINE_DRIVERS_CRYPTO_FULMINE_ENGINE_H_ */
