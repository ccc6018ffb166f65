/* SPDX-License-Identifier: Apache-2.0 */

#include <errno.h>

#include <fulmine/drivers/hash.h>

#include "crypto_fulmine_engine.h"

#define HASH_CAPS (CAP_SYNC_OPS | CAP_INPLACE_OPS | CAP_SEPARATE_IO_BUFS)

struct session {
	/* NULL while the session is free. */
	const struct hash_ctx *owner;
	struct fulmine_hash hash;
};

static struct session sessions[CONFIG_FULMINE_CRYPTO_HASH_SESSIONS];
static struct k_spinlock pool_lock;

static struct session *find(const struct hash_ctx *owner)
{
	ARRAY_FOR_EACH_PTR(sessions, session)
	{
		if (session->owner == owner) {
			return session;
		}
	}
	return NULL;
}

static int take(const struct device *dev, struct fulmine_hash *hash, const struct hash_pkt *pkt,
		bool finish)
{
	if ((pkt->in_len > 0 && pkt->in_buf == NULL) || (finish && pkt->out_buf == NULL)) {
		return -EINVAL;
	}

	int error = crypto_fulmine_engine_claim(dev);

	if (error != 0) {
		return error;
	}
	error = fulmine_hash_update(hash, pkt->in_buf, pkt->in_len);
	if (error == 0 && finish) {
		error = fulmine_hash_finish(hash, pkt->out_buf);
	}
	crypto_fulmine_unlock(dev);
	return error;
}

static int handle(struct hash_ctx *ctx, struct hash_pkt *pkt, bool finish)
{
	struct session *session = find(ctx);

	if (session == NULL) {
		return -EINVAL;
	}

	int error = take(ctx->device, &session->hash, pkt, finish);

	ctx->started = error == 0 && !finish;
	if (!ctx->started) {
		fulmine_hash_start(&session->hash, session->hash.engine);
	}
	return error;
}

static const struct fulmine_hash_engine *offered(const struct device *dev,
						 enum fulmine_hash_algorithm algorithm)
{
	const struct crypto_fulmine_engine *engine = crypto_fulmine_engine_of(dev);
	const struct fulmine_hash_engine *const *each = engine != NULL ? engine->hashes : NULL;

	while (each != NULL && *each != NULL && (*each)->algorithm != algorithm) {
		each++;
	}
	return each != NULL ? *each : NULL;
}

int fulmine_hash_begin_session(const struct device *dev, struct hash_ctx *ctx,
			       enum fulmine_hash_algorithm algorithm)
{
	struct session *session = NULL;

	if (!crypto_fulmine_owns(dev)) {
		return -ENOSYS;
	}
	crypto_fulmine_hash_free(dev, ctx);
	ctx->device = dev;
	ctx->started = false;
	/* Set even if the session fails, so that an operation then gives an error, not a fault. */
	ctx->hash_hndlr = handle;

	const struct fulmine_hash_engine *engine = offered(dev, algorithm);

	if (engine == NULL || (ctx->flags & ~HASH_CAPS)) {
		return -ENOTSUP;
	}
	K_SPINLOCK(&pool_lock)
	{
		session = find(NULL);
		if (session != NULL) {
			session->owner = ctx;
		}
	}
	if (session == NULL) {
		return -ENOSPC;
	}
	ctx->drv_sessn_state = session;
	fulmine_hash_start(&session->hash, engine);
	return 0;
}

int crypto_fulmine_hash_free(const struct device *dev, struct hash_ctx *ctx)
{
	struct session *session = find(ctx);

	ARG_UNUSED(dev);
	ctx->drv_sessn_state = NULL;
	if (session == NULL) {
		return -EINVAL;
	}
	K_SPINLOCK(&pool_lock)
	{
		fulmine_modes_wipe(session, sizeof(*session));
	}
	return 0;
}
