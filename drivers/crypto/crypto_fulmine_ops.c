/* SPDX-License-Identifier: Apache-2.0 */

/* Each operation checks everything that it can, writes nothing, and submits a job. */

#include <errno.h>
#include <limits.h>
#include <string.h>

#include "crypto_fulmine.h"

static int start(struct crypto_fulmine_job *job, struct cipher_ctx *ctx, struct cipher_pkt *pkt,
		 enum crypto_fulmine_op mode, enum crypto_fulmine_op op)
{
	struct crypto_fulmine_session *session = crypto_fulmine_session_of(ctx);

	if (session == NULL || session->mode != mode || pkt == NULL || pkt->in_len < 0) {
		return -EINVAL;
	}
	const struct crypto_fulmine_backend *backend = session->dev->config;
	bool in_place = pkt->out_buf == NULL && (session->flags & CAP_INPLACE_OPS);

	*job = (struct crypto_fulmine_job){
		.session = session,
		.pkt = pkt,
		.op = op,
		.in = pkt->in_buf,
		.out = in_place ? pkt->in_buf : pkt->out_buf,
		.length = pkt->in_len,
		.result_length = pkt->in_len,
	};
	pkt->ctx = ctx;
	pkt->out_len = 0;
	if (job->length > 0 && (job->in == NULL || job->out == NULL)) {
		return -EINVAL;
	}
	return backend->supports(op, session->key_length) ? 0 : -ENOTSUP;
}

/* An operation in place with no output buffer has its input's room without saying so. */
static bool output_fits(const struct cipher_pkt *pkt, int length)
{
	return length <= pkt->out_buf_max || (pkt->out_buf == NULL && length <= pkt->in_len);
}

static int submit_if_fits(struct crypto_fulmine_job *job)
{
	return output_fits(job->pkt, job->result_length) ? crypto_fulmine_submit(job) : -ENOBUFS;
}

static bool take_iv(struct crypto_fulmine_job *job, const uint8_t *iv, size_t length)
{
	job->has_iv = iv != NULL;
	if (job->has_iv) {
		memcpy(job->iv, iv, length);
	}
	return job->has_iv || length == 0;
}

static int whole_units_op(struct cipher_ctx *ctx, struct cipher_pkt *pkt,
			  enum crypto_fulmine_op mode, enum crypto_fulmine_op op, size_t unit)
{
	struct crypto_fulmine_job job;
	int error = start(&job, ctx, pkt, mode, op);

	if (error != 0) {
		return error;
	}
	return job.length > 0 && job.length % unit == 0 ? submit_if_fits(&job) : -EINVAL;
}

int fulmine_ecb_bulk_op(struct cipher_ctx *ctx, struct cipher_pkt *pkt)
{
	return whole_units_op(ctx, pkt, OP_ECB, OP_ECB, BLOCK_SIZE);
}

int fulmine_aes_round_op(struct cipher_ctx *ctx, struct cipher_pkt *pkt, bool last)
{
	return whole_units_op(ctx, pkt, OP_ECB, last ? OP_LAST_ROUND : OP_ROUND, BLOCK_SIZE);
}

int fulmine_keccak_op(struct cipher_ctx *ctx, struct cipher_pkt *pkt)
{
	return whole_units_op(ctx, pkt, OP_SPONGE, OP_KECCAK, FULMINE_KECCAK_SIZE);
}

/* Zephyr's API allows ECB on one block only. */
static int block_op(struct cipher_ctx *ctx, struct cipher_pkt *pkt)
{
	return pkt->in_len == BLOCK_SIZE ? fulmine_ecb_bulk_op(ctx, pkt) : -EINVAL;
}

static int cbc_op(struct cipher_ctx *ctx, struct cipher_pkt *pkt, uint8_t *iv)
{
	struct crypto_fulmine_job job;
	int error = start(&job, ctx, pkt, OP_CBC, OP_CBC);

	if (error != 0) {
		return error;
	}
	if (job.length == 0 || job.length % BLOCK_SIZE != 0 || job.length > INT_MAX - BLOCK_SIZE ||
	    !take_iv(&job, iv, BLOCK_SIZE)) {
		return -EINVAL;
	}
	if (job.session->flags & CAP_NO_IV_PREFIX) {
		return submit_if_fits(&job);
	}
	if (job.session->encrypt) {
		job.iv_prefix = job.out;
		job.out += BLOCK_SIZE;
		job.result_length += BLOCK_SIZE;
	} else {
		job.in += BLOCK_SIZE;
		job.length -= BLOCK_SIZE;
		job.result_length -= BLOCK_SIZE;
	}
	return submit_if_fits(&job);
}

static int ctr_op(struct cipher_ctx *ctx, struct cipher_pkt *pkt, uint8_t *iv)
{
	struct crypto_fulmine_job job;
	int error = start(&job, ctx, pkt, OP_CTR, OP_CTR);

	if (error != 0) {
		return error;
	}
	/* The counter follows the IV, and starts at 0 in each operation. */
	return take_iv(&job, iv, BLOCK_SIZE - job.session->counter_bytes) ? submit_if_fits(&job)
									  : -EINVAL;
}

static int aead_op(struct cipher_ctx *ctx, struct cipher_aead_pkt *apkt, const uint8_t *nonce,
		   enum crypto_fulmine_op mode, enum crypto_fulmine_op op)
{
	struct crypto_fulmine_job job;
	int error = start(&job, ctx, apkt->pkt, mode, op);

	if (error != 0) {
		return error;
	}
	if (nonce == NULL || apkt->tag == NULL || (apkt->ad == NULL && apkt->ad_len > 0)) {
		return -EINVAL;
	}
	if (!output_fits(job.pkt, job.length)) {
		return -ENOBUFS;
	}
	job.aead = (struct fulmine_aead){
		.nonce_length = job.session->nonce_length,
		.ad = apkt->ad,
		.ad_length = apkt->ad_len,
		.tag = apkt->tag,
		.tag_length = job.session->tag_length,
	};
	if (job.aead.nonce_length <= sizeof(job.iv)) {
		take_iv(&job, nonce, job.aead.nonce_length);
	} else {
		job.aead.nonce = nonce;
	}
	/* As with Zephyr's Mbed TLS driver, the result counts the tag, wherever that goes. */
	if (job.session->encrypt) {
		job.result_length += job.aead.tag_length;
	}
	return crypto_fulmine_submit(&job);
}

static int ccm_op(struct cipher_ctx *ctx, struct cipher_aead_pkt *pkt, uint8_t *nonce)
{
	return aead_op(ctx, pkt, nonce, OP_CCM, OP_CCM);
}

static int gcm_op(struct cipher_ctx *ctx, struct cipher_aead_pkt *pkt, uint8_t *nonce)
{
	return aead_op(ctx, pkt, nonce, OP_GCM, OP_GCM);
}

int fulmine_sponge_aead_op(struct cipher_ctx *ctx, struct cipher_aead_pkt *pkt, const uint8_t *iv)
{
	return aead_op(ctx, pkt, iv, OP_SPONGE, OP_SPONGE_AEAD);
}

int fulmine_sponge_op(struct cipher_ctx *ctx, struct cipher_pkt *pkt, const uint8_t *iv)
{
	struct crypto_fulmine_job job;
	int error = start(&job, ctx, pkt, OP_SPONGE, OP_SPONGE);

	if (error != 0) {
		return error;
	}
	return take_iv(&job, iv, FULMINE_SPONGE_IV_SIZE) ? submit_if_fits(&job) : -EINVAL;
}

int fulmine_xts_op(struct cipher_ctx *ctx, struct cipher_pkt *pkt, const uint8_t *tweak)
{
	struct crypto_fulmine_job job;
	int error = start(&job, ctx, pkt, OP_XTS, OP_XTS);

	if (error != 0) {
		return error;
	}
	take_iv(&job, tweak, FULMINE_XTS_TWEAK_SIZE);
	return job.length >= BLOCK_SIZE ? submit_if_fits(&job) : -EINVAL;
}

void crypto_fulmine_set_handler(struct cipher_ops *ops, enum cipher_mode mode)
{
	switch (mode) {
	case CRYPTO_CIPHER_MODE_CBC:
		ops->cbc_crypt_hndlr = cbc_op;
		break;
	case CRYPTO_CIPHER_MODE_CTR:
		ops->ctr_crypt_hndlr = ctr_op;
		break;
	case CRYPTO_CIPHER_MODE_CCM:
		ops->ccm_crypt_hndlr = ccm_op;
		break;
	case CRYPTO_CIPHER_MODE_GCM:
		ops->gcm_crypt_hndlr = gcm_op;
		break;
	default:
		ops->block_crypt_hndlr = block_op;
		break;
	}
}
