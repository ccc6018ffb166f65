/* SPDX-License-Identifier: Apache-2.0 */

#include <errno.h>
#include <string.h>

#include <fulmine/hal/board.h>

#include "crypto_fulmine_engine.h"

static const struct fulmine_aes_engine *aes_of(const struct device *dev)
{
	const struct crypto_fulmine_backend *backend = dev->config;

	return backend->engine->aes;
}

int crypto_fulmine_engine_claim(const struct device *dev)
{
	struct crypto_fulmine_data *data = dev->data;

	if (k_is_in_isr()) {
		return -EPERM;
	}
	crypto_fulmine_lock(dev);
	if (data->loaded != NULL) {
		crypto_fulmine_unload(data->loaded);
	}
	return 0;
}

/* No option has a path from the key store, so a slot's key passes through the hart. */
static int read_key(const struct crypto_fulmine_session *session, uint8_t key[MAX_KEY_SIZE])
{
	if (!(session->flags & CAP_OPAQUE_KEY_HNDL)) {
		memcpy(key, session->key, session->key_length);
		return 0;
	}

	unsigned int lock = irq_lock();
	int length = fulmine_hal_key_read(session->key_slot, key, MAX_KEY_SIZE);

	irq_unlock(lock);
	return length == -EACCES ? -EACCES : length < session->key_length ? -ENOENT : 0;
}

int crypto_fulmine_engine_load(const struct device *dev,
			       const struct crypto_fulmine_session *session)
{
	/* XTS loads each of its two keys at the start of a unit. */
	if (session->mode == OP_XTS) {
		return 0;
	}

	uint8_t key[MAX_KEY_SIZE];
	int error = read_key(session, key);

	if (error == 0) {
		error = aes_of(dev)->load(key, session->key_length);
	}
	fulmine_modes_wipe(key, sizeof(key));
	return error;
}

void crypto_fulmine_engine_unload(const struct device *dev)
{
	struct crypto_fulmine_engine_data *data = dev->data;

	aes_of(dev)->unload();
	fulmine_modes_wipe(&data->unit, sizeof(data->unit));
}

int crypto_fulmine_engine_ecb(void *session, bool encrypt, const uint8_t *in, uint8_t *out,
			      size_t length)
{
	const struct device *dev = ((struct crypto_fulmine_session *)session)->dev;

	return aes_of(dev)->ecb(NULL, encrypt, in, out, length);
}

static int begin_unit(struct fulmine_aes_xts *unit, const struct crypto_fulmine_job *job)
{
	const struct crypto_fulmine_session *session = job->session;
	uint8_t key[MAX_KEY_SIZE];
	int error = read_key(session, key);

	if (error == 0) {
		error = fulmine_aes_xts_begin(unit, aes_of(session->dev), key, session->key_length,
					      session->encrypt, job->iv);
	}
	fulmine_modes_wipe(key, sizeof(key));
	return error;
}

int crypto_fulmine_engine_xts(const struct crypto_fulmine_job *job)
{
	struct crypto_fulmine_engine_data *data = job->session->dev->data;

	if (job->op != OP_XTS) {
		return -ENOTSUP;
	}

	int error = job->has_iv ? begin_unit(&data->unit, job) : 0;

	return error != 0 ? error
			  : fulmine_aes_xts_update(&data->unit, job->in, job->out, job->length);
}
