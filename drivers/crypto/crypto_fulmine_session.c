/* SPDX-License-Identifier: Apache-2.0 */

#include <errno.h>
#include <string.h>

#include <zephyr/logging/log.h>

#include <fulmine/regs/key_store.h>

#include "crypto_fulmine.h"

#define KEY_CAPS    (CAP_RAW_KEY | CAP_OPAQUE_KEY_HNDL)
#define BUFFER_CAPS (CAP_INPLACE_OPS | CAP_SEPARATE_IO_BUFS)
#define TIMING_CAPS (CAP_SYNC_OPS | CAP_ASYNC_OPS)

LOG_MODULE_DECLARE(crypto_fulmine, CONFIG_CRYPTO_LOG_LEVEL);

/*
 * Zephyr's IEEE 802.15.4 code begins its sessions with the answer as their flags, and
 * cipher_begin_session() asserts that those name one kind of key, of buffers and of timing.
 */
static int query_caps(const struct device *dev)
{
	ARG_UNUSED(dev);
	return CAP_RAW_KEY | CAP_SEPARATE_IO_BUFS | CAP_SYNC_OPS | CAP_NO_IV_PREFIX;
}

static int accepted_flags(const struct device *dev)
{
	const struct crypto_fulmine_backend *backend = dev->config;

	return backend->key_caps | BUFFER_CAPS | CAP_NO_IV_PREFIX |
	       (IS_ENABLED(CONFIG_FULMINE_CRYPTO_ASYNC) ? TIMING_CAPS : CAP_SYNC_OPS);
}

bool crypto_fulmine_supports_aes128(enum crypto_fulmine_op op, size_t key_length)
{
	return op <= OP_XTS && key_length == (op == OP_XTS ? 32 : 16);
}

bool crypto_fulmine_supports_aes_any(enum crypto_fulmine_op op, size_t key_length)
{
	if (op == OP_XTS) {
		return key_length == 32 || key_length == 64;
	}
	return op < OP_XTS && (key_length == 16 || key_length == 24 || key_length == 32);
}

static struct crypto_fulmine_session *find(const struct device *dev, const struct cipher_ctx *owner)
{
	struct crypto_fulmine_data *data = dev->data;

	ARRAY_FOR_EACH_PTR(data->sessions, session)
	{
		if (session->owner == owner) {
			return session;
		}
	}
	return NULL;
}

struct crypto_fulmine_session *crypto_fulmine_session_of(const struct cipher_ctx *ctx)
{
	if (ctx->drv_sessn_state == NULL || !crypto_fulmine_owns(ctx->device)) {
		return NULL;
	}
	return find(ctx->device, ctx);
}

static int release(struct crypto_fulmine_session *session)
{
	struct crypto_fulmine_data *data = session->dev->data;

	if (k_is_in_isr()) {
		return -EPERM;
	}
	if (atomic_get(&session->pending) > 0) {
		return -EBUSY;
	}
	crypto_fulmine_unload(session);
	K_SPINLOCK(&data->pool_lock)
	{
		fulmine_modes_wipe(session, sizeof(*session));
	}
	return 0;
}

static int free_session(const struct device *dev, struct cipher_ctx *ctx)
{
	struct crypto_fulmine_session *session = find(dev, ctx);
	int error = session != NULL ? release(session) : -EINVAL;

	if (error == 0) {
		ctx->drv_sessn_state = NULL;
	}
	return error;
}

static int take_key(struct crypto_fulmine_session *session, const struct cipher_ctx *ctx)
{
	session->key_length = ctx->keylen;
	if (ctx->flags & CAP_OPAQUE_KEY_HNDL) {
		uintptr_t slot = (uintptr_t)ctx->key.handle - (uintptr_t)FULMINE_KEY_SLOT(0);

		session->key_slot = slot;
		return slot <= FULMINE_KEY_STORE_SLOT_INDEX_MASK ? 0 : -EINVAL;
	}
	if (ctx->key.bit_stream == NULL) {
		return -EINVAL;
	}
	memcpy(session->key, ctx->key.bit_stream, ctx->keylen);
	return 0;
}

static bool take_parameters(struct crypto_fulmine_session *session, const struct cipher_ctx *ctx)
{
	uint32_t counter_bits = ctx->mode_params.ctr_info.ctr_len;
	unsigned int rounds = session->sponge.rounds;

	switch (session->mode) {
	case OP_CTR:
		session->counter_bytes = counter_bits / 8;
		return counter_bits % 8 == 0 && IN_RANGE(counter_bits, 8, 8 * BLOCK_SIZE);
	case OP_CCM:
		session->nonce_length = ctx->mode_params.ccm_info.nonce_len;
		session->tag_length = ctx->mode_params.ccm_info.tag_len;
		return fulmine_modes_ccm_allows(session->nonce_length, session->tag_length);
	case OP_GCM:
		session->nonce_length = ctx->mode_params.gcm_info.nonce_len;
		session->tag_length = ctx->mode_params.gcm_info.tag_len;
		return fulmine_modes_gcm_allows(session->nonce_length, session->tag_length);
	case OP_SPONGE:
		session->nonce_length = FULMINE_SPONGE_IV_SIZE;
		session->tag_length = FULMINE_SPONGE_TAG_SIZE;
		return is_power_of_two(session->sponge.rate_bits) &&
		       (rounds == 20 || (IN_RANGE(rounds, 3, 18) && rounds % 3 == 0));
	default:
		return true;
	}
}

static int check(struct crypto_fulmine_session *draft, const struct cipher_ctx *ctx)
{
	const struct crypto_fulmine_backend *backend = draft->dev->config;

	if ((ctx->flags & ~accepted_flags(draft->dev)) ||
	    !backend->supports(draft->mode, ctx->keylen)) {
		return -ENOTSUP;
	}
	if (!is_power_of_two(ctx->flags & KEY_CAPS) || !is_power_of_two(ctx->flags & BUFFER_CAPS) ||
	    !is_power_of_two(ctx->flags & TIMING_CAPS) || !take_parameters(draft, ctx)) {
		return -EINVAL;
	}
	return take_key(draft, ctx);
}

static int occupy(const struct crypto_fulmine_session *draft, struct cipher_ctx *ctx)
{
	struct crypto_fulmine_data *data = draft->dev->data;

	K_SPINLOCK(&data->pool_lock)
	{
		struct crypto_fulmine_session *session = find(draft->dev, NULL);

		if (session != NULL) {
			*session = *draft;
			ctx->drv_sessn_state = session;
		}
	}
	return ctx->drv_sessn_state != NULL ? 0 : -ENOSPC;
}

static int begin(const struct device *dev, struct cipher_ctx *ctx, enum crypto_fulmine_op mode,
		 enum cipher_op op, const struct fulmine_sponge_params *sponge)
{
	struct crypto_fulmine_session draft = {
		.owner = ctx,
		.dev = dev,
		.mode = mode,
		.flags = ctx->flags,
		.encrypt = op == CRYPTO_CIPHER_OP_ENCRYPT,
	};

	/* A context that begins anew would otherwise hold two sessions, and could free only one. */
	struct crypto_fulmine_session *old = find(dev, ctx);
	int error = old != NULL ? release(old) : 0;

	if (error != 0) {
		return error;
	}
	ctx->drv_sessn_state = NULL;
	if (sponge != NULL) {
		draft.sponge = *sponge;
	}
	error = check(&draft, ctx);
	if (error == 0) {
		error = occupy(&draft, ctx);
	}
	fulmine_modes_wipe(draft.key, sizeof(draft.key));
	if (error != 0) {
		LOG_ERR("%s: no session with flags %#x and a key of %u bytes (%d)", dev->name,
			ctx->flags, ctx->keylen, error);
	}
	return error;
}

static int begin_session(const struct device *dev, struct cipher_ctx *ctx, enum cipher_algo algo,
			 enum cipher_mode mode, enum cipher_op op)
{
	/* Set even if the session fails, so that an operation then gives an error, not a fault. */
	crypto_fulmine_set_handler(&ctx->ops, mode);
	if (algo != CRYPTO_CIPHER_ALGO_AES ||
	    !IN_RANGE(mode, CRYPTO_CIPHER_MODE_ECB, CRYPTO_CIPHER_MODE_GCM)) {
		return -ENOTSUP;
	}
	return begin(dev, ctx, (enum crypto_fulmine_op)mode, op, NULL);
}

static int begin_extension(const struct device *dev, struct cipher_ctx *ctx,
			   enum crypto_fulmine_op mode, enum cipher_op op,
			   const struct fulmine_sponge_params *sponge)
{
	if (!crypto_fulmine_owns(dev)) {
		return -ENOSYS;
	}
	ctx->device = dev;
	ctx->ops.cipher_mode = 0;
	crypto_fulmine_set_handler(&ctx->ops, CRYPTO_CIPHER_MODE_ECB);
	return begin(dev, ctx, mode, op, sponge);
}

int fulmine_xts_begin_session(const struct device *dev, struct cipher_ctx *ctx, enum cipher_op op)
{
	return begin_extension(dev, ctx, OP_XTS, op, NULL);
}

int fulmine_sponge_begin_session(const struct device *dev, struct cipher_ctx *ctx,
				 const struct fulmine_sponge_params *params, enum cipher_op op)
{
	return begin_extension(dev, ctx, OP_SPONGE, op, params);
}

int fulmine_crypto_lock(const struct device *dev)
{
	if (!crypto_fulmine_owns(dev)) {
		return -ENOSYS;
	}
	if (k_is_in_isr()) {
		return -EPERM;
	}
	crypto_fulmine_lock(dev);
	return 0;
}

void fulmine_crypto_unlock(const struct device *dev)
{
	if (!crypto_fulmine_owns(dev) || k_is_in_isr()) {
		return;
	}

	const struct crypto_fulmine_data *data = dev->data;

	/* The mutex would refuse anyone else, but only after the engine's power was let go. */
	if (data->lock.owner == k_current_get()) {
		crypto_fulmine_unlock(dev);
	}
}

static int set_callback(const struct device *dev, cipher_completion_cb callback)
{
	struct crypto_fulmine_data *data = dev->data;

	if (!IS_ENABLED(CONFIG_FULMINE_CRYPTO_ASYNC)) {
		return -ENOTSUP;
	}
	data->callback = callback;
	return 0;
}

/* No engine has SHA-2, which is all that Zephyr names. It calls this without a check for NULL. */
static int no_hash_begin(const struct device *dev, struct hash_ctx *ctx, enum hash_algo algo)
{
	return -ENOTSUP;
}

static int free_hash(const struct device *dev, struct hash_ctx *ctx)
{
	return IS_ENABLED(CONFIG_FULMINE_CRYPTO_ENGINE) ? crypto_fulmine_hash_free(dev, ctx)
							: -ENOTSUP;
}

DEVICE_API(crypto, crypto_fulmine_api) = {
	.query_hw_caps = query_caps,
	.cipher_begin_session = begin_session,
	.cipher_free_session = free_session,
	.cipher_async_callback_set = set_callback,
	.hash_begin_session = no_hash_begin,
	.hash_free_session = free_hash,
};
