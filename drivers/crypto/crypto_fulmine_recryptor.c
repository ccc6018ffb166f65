/* SPDX-License-Identifier: Apache-2.0 */

#define DT_DRV_COMPAT fulmine_recryptor

#include <errno.h>

#include <fulmine/drivers/recryptor.h>
#include <fulmine/hal/recryptor.h>

#include "crypto_fulmine_engine.h"

static int begin(const struct device *dev)
{
	int error = crypto_fulmine_engine_claim_as(dev, &fulmine_aes_recryptor);

	if (error == 0) {
		fulmine_hal_recryptor_power(true);
	}
	return error;
}

static int end(const struct device *dev, int result)
{
	fulmine_hal_recryptor_power(false);
	crypto_fulmine_unlock(dev);
	return result;
}

int fulmine_recryptor_run(const struct device *dev,
			  const struct fulmine_recryptor_command *commands, size_t count)
{
	int error = commands == NULL && count > 0 ? -EINVAL : begin(dev);

	return error != 0 ? error : end(dev, fulmine_hal_recryptor_run(commands, count));
}

int fulmine_recryptor_multiply(const struct device *dev, uint32_t degree, uint32_t *product,
			       const uint32_t *x, const uint32_t *y)
{
	int error = product == NULL || x == NULL || y == NULL ? -EINVAL : begin(dev);

	return error != 0 ? error : end(dev, fulmine_hal_recryptor_multiply(degree, product, x, y));
}

int fulmine_recryptor_keccak(const struct device *dev, uint64_t state[25])
{
	int error = state == NULL ? -EINVAL : begin(dev);

	return error != 0 ? error : end(dev, fulmine_hal_recryptor_keccak(state));
}

struct recryptor_properties {
	bool no_state_machines;
};

static int recryptor_init(const struct device *dev)
{
	const struct recryptor_properties *properties = crypto_fulmine_engine_of(dev)->properties;

	/* Constant unless a node asks, so that the linker can drop the hart's programs. */
	if (DT_ANY_INST_HAS_BOOL_STATUS_OKAY(no_state_machines) && properties->no_state_machines) {
		fulmine_hal_recryptor_use_state_machines(false);
	}
	return 0;
}

static const struct fulmine_hash_engine *const hashes[] = {
	&fulmine_recryptor_sha3_224,
	&fulmine_recryptor_sha3_256,
	&fulmine_recryptor_sha3_384,
	&fulmine_recryptor_sha3_512,
	NULL,
};

#define RECRYPTOR_DEFINE(n)                                                                        \
	static const struct recryptor_properties properties_##n = {                                \
		DT_INST_PROP(n, no_state_machines)};                                               \
	CRYPTO_FULMINE_ENGINE_DEFINE(n, recryptor_init, aes128, .aes = &fulmine_aes_recryptor,     \
				     .hashes = hashes, .properties = &properties_##n)

DT_INST_FOREACH_STATUS_OKAY(RECRYPTOR_DEFINE)
