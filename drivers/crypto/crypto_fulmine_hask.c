/* SPDX-License-Identifier: Apache-2.0 */

#define DT_DRV_COMPAT fulmine_hask

#include <errno.h>

#include <fulmine/drivers/hask.h>

#include "crypto_fulmine_engine.h"

static const struct fulmine_hash_engine *const hashes[] = {&fulmine_hask_md5, &fulmine_hask_sha1,
							   NULL};

DT_INST_FOREACH_STATUS_OKAY_VARGS(CRYPTO_FULMINE_ENGINE_DEFINE, NULL, aes_any,
				  .aes = &fulmine_aes_hask, .hashes = hashes)

static int claim(const struct device *dev)
{
	return crypto_fulmine_engine_claim_as(dev, &fulmine_aes_hask);
}

int fulmine_hask_run(const struct device *dev, const struct fulmine_hask_job *job,
		     struct fulmine_hask_cost *cost)
{
	int error = job->program == NULL || job->blocks == 0 ? -EINVAL : claim(dev);

	if (error != 0) {
		return error;
	}
	error = fulmine_hal_hask_load(job->program);
	for (size_t i = 0; i < job->parameter_count && error == 0; i++) {
		const struct fulmine_hask_segment *each = &job->parameters[i];

		error = fulmine_hal_hask_write(each->snps, each->address, each->bytes,
					       each->length);
	}
	if (error == 0) {
		error = fulmine_hal_hask_run(job->in, job->out, job->blocks);
	}
	if (error == 0 && cost != NULL) {
		*cost = fulmine_hal_hask_cost();
	}
	fulmine_hal_hask_unload();
	crypto_fulmine_unlock(dev);
	return error;
}

int fulmine_hask_ecb(const struct device *dev, enum fulmine_hask_cipher cipher, const uint8_t *key,
		     size_t key_length, bool encrypt, const uint8_t *in, uint8_t *out,
		     size_t length)
{
	int error = claim(dev);

	if (error == 0) {
		error = fulmine_hal_hask_ecb(cipher, key, key_length, encrypt, in, out, length);
		crypto_fulmine_unlock(dev);
	}
	return error;
}
