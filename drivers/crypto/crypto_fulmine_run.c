/* SPDX-License-Identifier: Apache-2.0 */

#include <errno.h>
#include <string.h>

#include <zephyr/logging/log.h>

#include "crypto_fulmine.h"

LOG_MODULE_REGISTER(crypto_fulmine, CONFIG_CRYPTO_LOG_LEVEL);

void crypto_fulmine_lock(const struct device *dev)
{
	const struct crypto_fulmine_backend *backend = dev->config;
	struct crypto_fulmine_data *data = dev->data;

	k_mutex_lock(&data->lock, K_FOREVER);
	if (backend->hold != NULL) {
		backend->hold(dev, true);
	}
}

void crypto_fulmine_unlock(const struct device *dev)
{
	const struct crypto_fulmine_backend *backend = dev->config;
	struct crypto_fulmine_data *data = dev->data;

	if (backend->hold != NULL) {
		backend->hold(dev, false);
	}
	k_mutex_unlock(&data->lock);
}

void crypto_fulmine_unload(const struct crypto_fulmine_session *session)
{
	const struct crypto_fulmine_backend *backend = session->dev->config;
	struct crypto_fulmine_data *data = session->dev->data;

	k_mutex_lock(&data->lock, K_FOREVER);
	if (data->loaded == session) {
		backend->unload(session->dev);
		data->loaded = NULL;
	}
	k_mutex_unlock(&data->lock);
}

static int transform(const struct crypto_fulmine_backend *backend, struct crypto_fulmine_job *job)
{
	struct fulmine_block_cipher cipher = {backend->ecb, job->session, backend->batch,
					      FULMINE_MODES_BATCH};
	bool encrypt = job->session->encrypt;
	/* These can do without a move to the front, which might replace the associated data. */
	bool shifts = (job->op == OP_CCM || job->op == OP_GCM) && job->out < job->in;

	if (!shifts && crypto_fulmine_overlap(job->in, job->out, job->length)) {
		job->in = memmove(job->out, job->in, job->length);
	}
	if (job->aead.nonce == NULL) {
		job->aead.nonce = job->iv;
	}
	switch (job->op) {
	case OP_ECB:
		return backend->ecb(job->session, encrypt, job->in, job->out, job->length);
	case OP_CBC:
		return fulmine_modes_cbc(&cipher, encrypt, job->iv, job->in, job->out, job->length);
	case OP_CTR:
		return fulmine_modes_ctr(&cipher, job->iv, job->session->counter_bytes, job->in,
					 job->out, job->length);
	case OP_CCM:
		return fulmine_modes_ccm(&cipher, encrypt, &job->aead, job->in, job->out,
					 job->length);
	case OP_GCM:
		return fulmine_modes_gcm(&cipher, encrypt, &job->aead, job->in, job->out,
					 job->length);
	default:
		return backend->extension(job);
	}
}

static int run_locked(const struct device *dev, struct crypto_fulmine_job *job)
{
	const struct crypto_fulmine_backend *backend = dev->config;
	struct crypto_fulmine_data *data = dev->data;
	bool loaded = data->loaded == job->session;
	bool resumes = job->op == OP_XTS && !job->has_iv;

	if (resumes && !loaded) {
		return -EINVAL;
	}
	int error = resumes || (loaded && !backend->reloads) ? 0 : backend->load(dev, job->session);

	if (error == 0) {
		error = transform(backend, job);
	}
	if (error != 0) {
		backend->unload(dev);
	}
	data->loaded = error == 0 ? job->session : NULL;
	return error;
}

static int run(struct crypto_fulmine_job *job)
{
	const struct device *dev = job->session->dev;
	/* The mode advances the IV. */
	uint8_t iv[BLOCK_SIZE];

	if (job->iv_prefix != NULL) {
		memcpy(iv, job->iv, BLOCK_SIZE);
	}
	crypto_fulmine_lock(dev);
	int error = run_locked(dev, job);

	crypto_fulmine_unlock(dev);
	if (error == 0) {
		/* Only now: in place, the first block of plaintext was here. */
		if (job->iv_prefix != NULL) {
			memcpy(job->iv_prefix, iv, BLOCK_SIZE);
		}
		job->pkt->out_len = job->result_length;
	} else if (error == -EBADMSG) {
		/* Anyone who can send a message could fill the log with these. */
		LOG_DBG("%s: the tag does not match", dev->name);
	} else {
		LOG_ERR("%s: the operation failed (%d)", dev->name, error);
	}
	atomic_dec(&job->session->pending);
	return error == -EBADMSG ? -EFAULT : error;
}

#ifdef CONFIG_FULMINE_CRYPTO_ASYNC
struct queued_job {
	struct crypto_fulmine_job job;
	cipher_completion_cb callback;
};

K_MSGQ_DEFINE(crypto_fulmine_queue, sizeof(struct queued_job), CONFIG_FULMINE_CRYPTO_QUEUE_LENGTH,
	      __alignof__(struct queued_job));

static void serve_queue(void *unused1, void *unused2, void *unused3)
{
	for (;;) {
		struct queued_job next;

		k_msgq_get(&crypto_fulmine_queue, &next, K_FOREVER);
		next.callback(next.job.pkt, run(&next.job));
	}
}

K_THREAD_DEFINE(fulmine_crypto, CONFIG_FULMINE_CRYPTO_THREAD_STACK_SIZE, serve_queue, NULL, NULL,
		NULL, CONFIG_FULMINE_CRYPTO_THREAD_PRIORITY, 0, 0);

static int enqueue(const struct crypto_fulmine_job *job)
{
	const struct crypto_fulmine_data *data = job->session->dev->data;
	struct queued_job queued = {.job = *job, .callback = data->callback};

	if (queued.callback == NULL) {
		return -EINVAL;
	}
	atomic_inc(&job->session->pending);
	if (k_msgq_put(&crypto_fulmine_queue, &queued, K_NO_WAIT) != 0) {
		atomic_dec(&job->session->pending);
		return -EAGAIN;
	}
	return 0;
}
#endif /* CONFIG_FULMINE_CRYPTO_ASYNC */

int crypto_fulmine_submit(struct crypto_fulmine_job *job)
{
#ifdef CONFIG_FULMINE_CRYPTO_ASYNC
	if (job->session->flags & CAP_ASYNC_OPS) {
		return enqueue(job);
	}
#endif
	if (k_is_in_isr()) {
		return -EPERM;
	}
	atomic_inc(&job->session->pending);
	return run(job);
}
