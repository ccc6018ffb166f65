/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The backend for other boards. It takes only the block cipher from Mbed TLS, whose own XTS
 * corrupts a unit that is processed in place and is no multiple of 16 bytes.
 */

#define DT_DRV_COMPAT fulmine_crypto_software

#include <errno.h>

#include <mbedtls/aes.h>

#include "crypto_fulmine.h"

BUILD_ASSERT(DT_NUM_INST_STATUS_OKAY(DT_DRV_COMPAT) == 1, "The key schedules below are shared");

static struct crypto_fulmine_data software_data;

/* Of the session that is loaded. */
static struct {
	mbedtls_aes_context data;
	mbedtls_aes_context tweak;
	uint8_t xts_mask[BLOCK_SIZE];
} keys;

static void software_unload(const struct device *dev)
{
	ARG_UNUSED(dev);
	fulmine_modes_wipe(&keys, sizeof(keys));
}

static int software_load(const struct device *dev, const struct crypto_fulmine_session *session)
{
	bool xts = session->mode == OP_XTS;
	/* The counter modes run the cipher forwards in both directions. */
	bool inverse =
		!session->encrypt && (xts || session->mode == OP_ECB || session->mode == OP_CBC);
	size_t length = xts ? session->key_length / 2 : session->key_length;

	ARG_UNUSED(dev);
	mbedtls_aes_init(&keys.data);
	mbedtls_aes_init(&keys.tweak);
	if (xts && mbedtls_aes_setkey_enc(&keys.tweak, session->key + length, 8 * length) != 0) {
		return -ENOTSUP;
	}
	int error = inverse ? mbedtls_aes_setkey_dec(&keys.data, session->key, 8 * length)
			    : mbedtls_aes_setkey_enc(&keys.data, session->key, 8 * length);

	return error == 0 ? 0 : -ENOTSUP;
}

static int software_ecb(void *session, bool encrypt, const uint8_t *in, uint8_t *out, size_t length)
{
	int mode = encrypt ? MBEDTLS_AES_ENCRYPT : MBEDTLS_AES_DECRYPT;

	ARG_UNUSED(session);
	for (size_t done = 0; done < length; done += BLOCK_SIZE) {
		if (mbedtls_aes_crypt_ecb(&keys.data, mode, in + done, out + done) != 0) {
			return -EIO;
		}
	}
	return 0;
}

static int software_xts(const struct crypto_fulmine_job *job)
{
	const struct fulmine_block_cipher cipher = {.ecb = software_ecb};

	if (job->has_iv &&
	    mbedtls_aes_crypt_ecb(&keys.tweak, MBEDTLS_AES_ENCRYPT, job->iv, keys.xts_mask) != 0) {
		return -EIO;
	}
	return fulmine_modes_xts(&cipher, job->session->encrypt, keys.xts_mask, job->in, job->out,
				 job->length);
}

static int software_init(const struct device *dev)
{
	ARG_UNUSED(dev);
	return k_mutex_init(&software_data.lock);
}

static const struct crypto_fulmine_backend software_backend = {
	.key_caps = CAP_RAW_KEY,
	.supports = crypto_fulmine_supports_aes_any,
	.load = software_load,
	.unload = software_unload,
	.ecb = software_ecb,
	.extension = software_xts,
};

DEVICE_DT_INST_DEFINE(0, software_init, NULL, &software_data, &software_backend, POST_KERNEL,
		      CONFIG_CRYPTO_INIT_PRIORITY, &crypto_fulmine_api);
