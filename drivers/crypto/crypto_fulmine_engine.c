/* SPDX-License-Identifier: Apache-2.0 */

#include <errno.h>
#include <string.h>

#include <fulmine/hal/board.h>
#include <fulmine/sleep.h>

#include "crypto_fulmine_engine.h"

static const struct fulmine_aes_engine *aes_of(const struct device *dev)
{
	return crypto_fulmine_engine_of(dev)->aes;
}

static void turn_off(const struct device *dev)
{
	struct crypto_fulmine_engine_data *data = dev->data;

	if (data->keyed) {
		aes_of(dev)->unload();
		data->keyed = false;
	}
}

void crypto_fulmine_engine_hold(const struct device *dev, bool hold)
{
	struct crypto_fulmine_engine_data *data = dev->data;

	if (hold) {
		data->holds++;
		fulmine_cluster_hold();
		return;
	}
	if (--data->holds == 0) {
		turn_off(dev);
	}
	fulmine_cluster_release();
}

int crypto_fulmine_engine_claim(const struct device *dev)
{
	int error = fulmine_crypto_lock(dev);

	if (error == 0) {
		turn_off(dev);
	}
	return error;
}

int crypto_fulmine_engine_claim_as(const struct device *dev, const struct fulmine_aes_engine *aes)
{
	if (!crypto_fulmine_owns(dev) || crypto_fulmine_engine_of(dev) == NULL ||
	    aes_of(dev) != aes) {
		return -ENOTSUP;
	}
	return crypto_fulmine_engine_claim(dev);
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

/* Loads the key unless it is there. With a tweak, it also begins an XTS unit. */
static int turn_on(const struct crypto_fulmine_session *session, const uint8_t *tweak)
{
	struct crypto_fulmine_engine_data *data = session->dev->data;
	const struct fulmine_aes_engine *aes = aes_of(session->dev);
	size_t length = session->key_length;

	if (data->keyed && tweak == NULL) {
		return 0;
	}

	uint8_t key[MAX_KEY_SIZE];
	int error = read_key(session, key);

	if (error == 0 && tweak != NULL) {
		error = fulmine_aes_xts_begin(&data->unit, aes, key, length, session->encrypt,
					      tweak);
	} else if (error == 0) {
		error = aes->load(key, session->mode == OP_XTS ? length / 2 : length);
	}
	fulmine_modes_wipe(key, sizeof(key));
	/* Also after an error, which the caller follows with an unload. */
	data->keyed = true;
	return error;
}

int crypto_fulmine_engine_load(const struct device *dev,
			       const struct crypto_fulmine_session *session)
{
	/* The key follows with the first block, since XTS begins with another one. */
	ARG_UNUSED(session);
	crypto_fulmine_engine_unload(dev);
	return 0;
}

void crypto_fulmine_engine_unload(const struct device *dev)
{
	struct crypto_fulmine_engine_data *data = dev->data;

	turn_off(dev);
	fulmine_modes_wipe(&data->unit, sizeof(data->unit));
}

int crypto_fulmine_engine_ecb(void *session, bool encrypt, const uint8_t *in, uint8_t *out,
			      size_t length)
{
	const struct device *dev = ((struct crypto_fulmine_session *)session)->dev;
	int error = turn_on(session, NULL);

	return error != 0 ? error : aes_of(dev)->ecb(NULL, encrypt, in, out, length);
}

int crypto_fulmine_engine_xts(const struct crypto_fulmine_job *job)
{
	struct crypto_fulmine_engine_data *data = job->session->dev->data;
	int error = turn_on(job->session, job->has_iv ? job->iv : NULL);

	return error != 0 ? error
			  : fulmine_aes_xts_update(&data->unit, job->in, job->out, job->length);
}
