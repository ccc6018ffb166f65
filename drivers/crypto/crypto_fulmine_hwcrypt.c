/* SPDX-License-Identifier: Apache-2.0 */

/* The backend for the engine. The HAL cuts buffers into tiles; this file finds room and sleeps. */

#define DT_DRV_COMPAT fulmine_hwcrypt

#include <errno.h>

#include <fulmine/hal/hwcrypt.h>
#include <fulmine/l1.h>
#include <fulmine/l1_layout.h>
#include <fulmine/sleep.h>

#include "crypto_fulmine.h"

#define BASE DT_INST_REG_ADDR(0)

static struct crypto_fulmine_data hwcrypt_data;
static K_SEM_DEFINE(finished, 0, 1);

static void hwcrypt_isr(const void *unused)
{
	ARG_UNUSED(unused);
	fulmine_hal_job_irq_enable(BASE, 0);
	if (fulmine_hal_job_irq_clear(BASE) != 0) {
		k_sem_give(&finished);
	}
}

static int sleep_until_finished(uint32_t job, void *unused)
{
	ARG_UNUSED(job);
	ARG_UNUSED(unused);
	fulmine_hal_job_irq_enable(BASE, FULMINE_JOB_IRQ_ENABLE_ONE);
	if (fulmine_sleep_on(&finished, K_MSEC(CONFIG_FULMINE_HWCRYPT_TIMEOUT_MS)) != 0) {
		fulmine_hal_job_irq_enable(BASE, 0);
		return -ETIMEDOUT;
	}
	return 0;
}

static bool worth_sleeping(const struct crypto_fulmine_session *session, size_t length)
{
	return (session->flags & CAP_ASYNC_OPS) ? length > BLOCK_SIZE
						: length >= CONFIG_FULMINE_HWCRYPT_SLEEP_THRESHOLD;
}

static int run(const struct crypto_fulmine_session *session, struct fulmine_hal_hwcrypt_op op)
{
	void *tile = NULL;

	if (op.length > FULMINE_L1_TILE_SIZE) {
		size_t room = MIN(fulmine_l1_available(), CONFIG_FULMINE_HWCRYPT_TILE_SIZE);

		op.staging_size = MIN(room, ROUND_UP(op.length, BLOCK_SIZE) + FULMINE_KECCAK_SIZE);
		tile = op.staging_size > FULMINE_L1_TILE_SIZE ? fulmine_l1_alloc(op.staging_size)
							      : NULL;
	}
	op.staging = tile != NULL ? tile : (void *)FULMINE_L1_TILE;
	op.staging_size = tile != NULL ? op.staging_size : FULMINE_L1_TILE_SIZE;
	if (worth_sleeping(session, op.length)) {
		/* Jobs that were awaited by stalling have left their flag set. */
		fulmine_hal_job_irq_clear(BASE);
		k_sem_reset(&finished);
		op.sleep = sleep_until_finished;
	}
	int error = fulmine_hal_hwcrypt_run(&op);

	if (error != 0) {
		/* No job may write to the tile once it is someone else's. */
		fulmine_hal_hwcrypt_clear();
	}
	if (tile != NULL) {
		fulmine_l1_free(tile);
	}
	return error;
}

static uint32_t direction(bool encrypt)
{
	return encrypt ? 0 : FULMINE_HWCRYPT_CONFIG_DECRYPT;
}

static int hwcrypt_ecb(void *session, bool encrypt, const uint8_t *in, uint8_t *out, size_t length)
{
	return run(session, (struct fulmine_hal_hwcrypt_op){
				    .config = FULMINE_HWCRYPT_OP_ECB | direction(encrypt),
				    .in = in,
				    .out = out,
				    .length = length,
			    });
}

static int sponge_aead(const struct crypto_fulmine_job *job, struct fulmine_hal_hwcrypt_op text)
{
	int error = 0;

	if (job->aead.ad_length > 0) {
		struct fulmine_hal_hwcrypt_op ad = {
			.config = text.config | FULMINE_HWCRYPT_CONFIG_AAD,
			.in = job->aead.ad,
			.length = job->aead.ad_length,
		};

		error = run(job->session, ad);
		text.config |= FULMINE_HWCRYPT_CONFIG_RESUME;
	}
	text.config |= FULMINE_HWCRYPT_CONFIG_LAST;
	text.tag = job->aead.tag;
	if (error == 0) {
		error = run(job->session, text);
	}
	if (error != 0 && !job->session->encrypt) {
		fulmine_modes_wipe(job->out, job->length);
	}
	return error;
}

static int hwcrypt_extension(const struct crypto_fulmine_job *job)
{
	static const uint8_t operations[] = {
		[OP_XTS] = FULMINE_HWCRYPT_OP_XTS,
		[OP_SPONGE] = FULMINE_HWCRYPT_OP_SPONGE,
		[OP_SPONGE_AEAD] = FULMINE_HWCRYPT_OP_AEAD,
		[OP_KECCAK] = FULMINE_HWCRYPT_OP_PERMUTE,
		[OP_ROUND] = FULMINE_HWCRYPT_OP_ROUND,
		[OP_LAST_ROUND] = FULMINE_HWCRYPT_OP_ROUND | FULMINE_HWCRYPT_CONFIG_LAST,
	};
	const struct crypto_fulmine_session *session = job->session;
	struct fulmine_hal_hwcrypt_op op = {
		.config = operations[job->op] | direction(session->encrypt),
		.in = job->in,
		.out = job->out,
		.length = job->length,
	};

	if (session->mode == OP_SPONGE) {
		op.config |= FULMINE_HAL_HWCRYPT_SPONGE(LOG2(session->sponge.rate_bits),
							session->sponge.rounds);
	}
	if (job->has_iv) {
		fulmine_hal_hwcrypt_iv(job->iv);
	} else if (job->op == OP_XTS) {
		op.config |= FULMINE_HWCRYPT_CONFIG_RESUME;
	}
	if (job->op == OP_SPONGE_AEAD) {
		return sponge_aead(job, op);
	}
	return job->length > 0 ? run(session, op) : 0;
}

static bool hwcrypt_supports(enum crypto_fulmine_op op, size_t key_length)
{
	return key_length == (op == OP_XTS ? 2 * BLOCK_SIZE : BLOCK_SIZE);
}

static int hwcrypt_load(const struct device *dev, const struct crypto_fulmine_session *session)
{
	ARG_UNUSED(dev);
	if (session->flags & CAP_OPAQUE_KEY_HNDL) {
		/* A slot with a shorter key must not leave half of another session's in place. */
		fulmine_hal_hwcrypt_clear();
		return fulmine_hal_hwcrypt_key_slot(session->key_slot);
	}
	fulmine_hal_hwcrypt_key(session->key, session->key_length);
	return 0;
}

static void hwcrypt_unload(const struct device *dev)
{
	ARG_UNUSED(dev);
	fulmine_hal_hwcrypt_clear();
}

static void hwcrypt_hold(const struct device *dev, bool hold)
{
	static unsigned int power_losses;

	ARG_UNUSED(dev);
	if (!hold) {
		fulmine_cluster_release();
		return;
	}
	fulmine_cluster_hold();
	if (power_losses != fulmine_cluster_power_losses()) {
		power_losses = fulmine_cluster_power_losses();
		hwcrypt_data.loaded = NULL;
	}
}

static int hwcrypt_init(const struct device *dev)
{
	ARG_UNUSED(dev);
	k_mutex_init(&hwcrypt_data.lock);
	IRQ_CONNECT(DT_INST_IRQN(0), DT_INST_IRQ(0, priority), hwcrypt_isr, NULL, 0);
	irq_enable(DT_INST_IRQN(0));
	return 0;
}

static const struct crypto_fulmine_backend hwcrypt_backend = {
	.key_caps = CAP_RAW_KEY | CAP_OPAQUE_KEY_HNDL,
	.supports = hwcrypt_supports,
	.hold = hwcrypt_hold,
	.load = hwcrypt_load,
	.unload = hwcrypt_unload,
	.ecb = hwcrypt_ecb,
	.extension = hwcrypt_extension,
};

DEVICE_DT_INST_DEFINE(0, hwcrypt_init, NULL, &hwcrypt_data, &hwcrypt_backend, POST_KERNEL,
		      CONFIG_CRYPTO_INIT_PRIORITY, &crypto_fulmine_api);
