/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The backend for other boards. It takes only the block cipher from Mbed TLS, whose own XTS
 * corrupts a unit that is processed in place and is no multiple of 16 bytes.
 */

#define DT_DRV_COMPAT fulmine_crypto_software

#include <errno.h>

#include <mbedtls/aes.h>

#include "crypto_fulmine.h"

/* Of the session that is loaded. */
struct keys {
	mbedtls_aes_context data;
	mbedtls_aes_context tweak;
	uint8_t xts_mask[BLOCK_SIZE];
};

struct software_data {
	struct crypto_fulmine_data common;
	struct keys keys;
	uint8_t batch[FULMINE_MODES_BATCH] __aligned(4);
};

static struct keys *keys_of(const struct device *dev)
{
	return &((struct software_data *)dev->data)->keys;
}

static void software_unload(const struct device *dev)
{
	fulmine_modes_wipe(keys_of(dev), sizeof(struct keys));
}

static int software_load(const struct device *dev, const struct crypto_fulmine_session *session)
{
	struct keys *keys = keys_of(dev);
	bool xts = session->mode == OP_XTS;
	/* The counter modes run the cipher forwards in both directions. */
	bool inverse =
		!session->encrypt && (xts || session->mode == OP_ECB || session->mode == OP_CBC);
	size_t length = xts ? session->key_length / 2 : session->key_length;

	mbedtls_aes_init(&keys->data);
	mbedtls_aes_init(&keys->tweak);
	if (xts && mbedtls_aes_setkey_enc(&keys->tweak, session->key + length, 8 * length) != 0) {
		return -ENOTSUP;
	}
	int error = inverse ? mbedtls_aes_setkey_dec(&keys->data, session->key, 8 * length)
			    : mbedtls_aes_setkey_enc(&keys->data, session->key, 8 * length);

	return error == 0 ? 0 : -ENOTSUP;
}

static int software_ecb(void *session, bool encrypt, const uint8_t *in, uint8_t *out, size_t length)
{
	struct keys *keys = keys_of(((struct crypto_fulmine_session *)session)->dev);
	int mode = encrypt ? MBEDTLS_AES_ENCRYPT : MBEDTLS_AES_DECRYPT;

	for (size_t done = 0; done < length; done += BLOCK_SIZE) {
		if (mbedtls_aes_crypt_ecb(&keys->data, mode, in + done, out + done) != 0) {
			return -EIO;
		}
	}
	return 0;
}

static int software_xts(const struct crypto_fulmine_job *job)
{
	const struct fulmine_block_cipher cipher = {.ecb = software_ecb, .key = job->session};
	struct keys *keys = keys_of(job->session->dev);

	if (job->has_iv && mbedtls_aes_crypt_ecb(&keys->tweak, MBEDTLS_AES_ENCRYPT, job->iv,
						 keys->xts_mask) != 0) {
		return -EIO;
	}
	return fulmine_modes_xts(&cipher, job->session->encrypt, keys->xts_mask, job->in, job->out,
				 job->length);
}

static int software_init(const struct device *dev)
{
	struct crypto_fulmine_data *data = dev->data;

	return k_mutex_init(&data->lock);
}

#define SOFTWARE_DEFINE(n)                                                                         \
	static struct software_data software_data_##n;                                             \
	static const struct crypto_fulmine_backend software_config_##n = {                         \
		.key_caps = CAP_RAW_KEY,                                                           \
		.batch = software_data_##n.batch,                                                  \
		.supports = crypto_fulmine_supports_aes_any,                                       \
		.load = software_load,                                                             \
		.unload = software_unload,                                                         \
		.ecb = software_ecb,                                                               \
		.extension = software_xts,                                                         \
	};                                                                                         \
	DEVICE_DT_INST_DEFINE(n, software_init, NULL, &software_data_##n, &software_config_##n,    \
			      POST_KERNEL, CONFIG_CRYPTO_INIT_PRIORITY, &crypto_fulmine_api);

DT_INST_FOREACH_STATUS_OKAY(SOFTWARE_DEFINE)
