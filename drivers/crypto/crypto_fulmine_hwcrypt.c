/* SPDX-License-Identifier: Apache-2.0 */

/* The backend for the engine. The HAL cuts buffers into tiles; this file finds room and sleeps. */

#define DT_DRV_COMPAT fulmine_hwcrypt

#include <errno.h>

#include <zephyr/logging/log.h>

#include <fulmine/hal/hwcrypt.h>
#include <fulmine/hal/power.h>
#include <fulmine/instance.h>
#include <fulmine/l1.h>
#include <fulmine/l1_layout.h>
#include <fulmine/sleep.h>

#include "crypto_fulmine.h"

LOG_MODULE_DECLARE(crypto_fulmine, CONFIG_CRYPTO_LOG_LEVEL);

/* The tile that is an engine's alone serves as its batch. */
BUILD_ASSERT(FULMINE_L1_TILE_SIZE == FULMINE_MODES_BATCH);

struct hwcrypt_config {
	/* First, for the code that all backends share. */
	struct crypto_fulmine_backend backend;
	uintptr_t base;
	void (*connect_irq)(void);
};

struct hwcrypt_data {
	/* First, likewise. */
	struct crypto_fulmine_data common;
	struct k_sem finished;
};

static uintptr_t base_of(const struct device *dev)
{
	return ((const struct hwcrypt_config *)dev->config)->base;
}

static void hwcrypt_isr(const struct device *dev)
{
	struct hwcrypt_data *data = dev->data;

	fulmine_hal_job_irq_enable(base_of(dev), 0);
	if (fulmine_hal_job_irq_clear(base_of(dev)) != 0) {
		k_sem_give(&data->finished);
	}
}

static int sleep_until_finished(uint32_t job, void *context)
{
	const struct device *dev = context;
	struct hwcrypt_data *data = dev->data;

	ARG_UNUSED(job);
	fulmine_hal_job_irq_enable(base_of(dev), FULMINE_JOB_IRQ_ENABLE_ONE);
	if (fulmine_sleep_on(&data->finished, K_MSEC(CONFIG_FULMINE_HWCRYPT_TIMEOUT_MS)) != 0) {
		fulmine_hal_job_irq_enable(base_of(dev), 0);
		LOG_ERR("%s: the interrupt did not come", dev->name);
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
	const struct device *dev = session->dev;
	const struct hwcrypt_config *config = dev->config;
	struct hwcrypt_data *data = dev->data;
	void *tile = NULL;

	if (op.length > FULMINE_L1_TILE_SIZE) {
		size_t room = MIN(fulmine_l1_available(), CONFIG_FULMINE_HWCRYPT_TILE_SIZE);

		op.staging_size = MIN(room, ROUND_UP(op.length, BLOCK_SIZE) + FULMINE_KECCAK_SIZE);
		tile = op.staging_size > FULMINE_L1_TILE_SIZE ? fulmine_l1_alloc(op.staging_size)
							      : NULL;
	}
	op.staging = tile != NULL ? tile : config->backend.batch;
	op.staging_size = tile != NULL ? op.staging_size : FULMINE_L1_TILE_SIZE;
	if (worth_sleeping(session, op.length)) {
		/* Jobs that were awaited by stalling have left their flag set. */
		fulmine_hal_job_irq_clear(config->base);
		k_sem_reset(&data->finished);
		op.sleep = sleep_until_finished;
		op.context = (void *)dev;
	}
	int error = fulmine_hal_hwcrypt_run_at(config->base, &op);

	if (error != 0) {
		/* No job may write to the tile once it is someone else's. */
		fulmine_hal_hwcrypt_clear_at(config->base);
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

int crypto_fulmine_hwcrypt_run_batch(const struct device *dev, bool encrypt, size_t length)
{
	const struct hwcrypt_config *config = dev->config;
	uint8_t *batch = config->backend.batch;

	fulmine_hal_hwcrypt_start_at(config->base, FULMINE_HWCRYPT_OP_ECB | direction(encrypt),
				     batch, batch, length);
	return fulmine_hal_job_finish(config->base);
}

static int hwcrypt_ecb(void *session, bool encrypt, const uint8_t *in, uint8_t *out, size_t length)
{
	const struct device *dev = ((struct crypto_fulmine_session *)session)->dev;
	const struct hwcrypt_config *config = dev->config;

	if (in == config->backend.batch) {
		return crypto_fulmine_hwcrypt_run_batch(dev, encrypt, length);
	}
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
		fulmine_hal_hwcrypt_iv_at(base_of(session->dev), job->iv);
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
	if (session->flags & CAP_OPAQUE_KEY_HNDL) {
		/* A slot with a shorter key must not leave half of another session's in place. */
		fulmine_hal_hwcrypt_clear_at(base_of(dev));
		return fulmine_hal_hwcrypt_key_slot_at(base_of(dev), session->key_slot);
	}
	fulmine_hal_hwcrypt_key_at(base_of(dev), session->key, session->key_length);
	return 0;
}

static void hwcrypt_unload(const struct device *dev)
{
	fulmine_hal_hwcrypt_clear_at(base_of(dev));
}

static void hwcrypt_hold(const struct device *dev, bool hold)
{
	ARG_UNUSED(dev);
	if (hold) {
		fulmine_cluster_hold();
	} else {
		fulmine_cluster_release();
	}
}

/* The other harts cannot call the kernel, and only one operating mode has AES. */
static bool chip_allows(void)
{
#ifdef CONFIG_SOC_FULMINE
	return arch_proc_id() == 0 && fulmine_hal_power_mode() == FULMINE_POWER_MODE_CRY_CNN_SW;
#else
	return true;
#endif
}

uint8_t *crypto_fulmine_hwcrypt_borrow(const struct device *dev, const uint8_t *key)
{
	const struct hwcrypt_config *config = dev->config;
	struct crypto_fulmine_data *data = dev->data;

	/* User mode would fault in the other tests. */
	if (k_is_user_context() || !chip_allows()) {
		return NULL;
	}
	/* The mutex nests, but a thread that holds it may have jobs of its own on the engine. */
	if (data->lock.owner != NULL || k_is_in_isr() || k_is_pre_kernel() ||
	    !device_is_ready(dev) || k_mutex_lock(&data->lock, K_NO_WAIT) != 0) {
		return NULL;
	}
	hwcrypt_hold(dev, true);
	/* An error that someone has left would pass for a refusal of the first job. */
	fulmine_hal_job_error(config->base);
	fulmine_hal_hwcrypt_key_at(config->base, key, BLOCK_SIZE);
	return config->backend.batch;
}

void crypto_fulmine_hwcrypt_return(const struct device *dev)
{
	static const uint8_t zeros[BLOCK_SIZE] __aligned(4);
	struct crypto_fulmine_data *data = dev->data;

	/* Clearing would end an XTS unit that its session may yet continue. */
	if (data->loaded != NULL && data->loaded->mode == OP_XTS) {
		fulmine_hal_hwcrypt_key_at(base_of(dev), zeros, BLOCK_SIZE);
	} else {
		fulmine_hal_hwcrypt_clear_at(base_of(dev));
	}
	crypto_fulmine_unlock(dev);
}

static int hwcrypt_init(const struct device *dev)
{
	const struct hwcrypt_config *config = dev->config;
	struct hwcrypt_data *data = dev->data;

	k_mutex_init(&data->common.lock);
	k_sem_init(&data->finished, 0, 1);
	config->connect_irq();
	return 0;
}

#define HWCRYPT_DEFINE(inst)                                                                       \
	FULMINE_IRQ_CONNECTOR_DEFINE(inst, hwcrypt_isr)                                            \
	static const struct hwcrypt_config hwcrypt_config_##inst = {                               \
		.backend.key_caps = CAP_RAW_KEY | CAP_OPAQUE_KEY_HNDL,                             \
		.backend.supports = hwcrypt_supports,                                              \
		.backend.hold = hwcrypt_hold,                                                      \
		.backend.load = hwcrypt_load,                                                      \
		.backend.unload = hwcrypt_unload,                                                  \
		.backend.ecb = hwcrypt_ecb,                                                        \
		.backend.extension = hwcrypt_extension,                                            \
		.base = DT_INST_REG_ADDR(inst),                                                    \
		.backend.reloads = true,                                                           \
		.backend.batch = (uint8_t *)(FULMINE_L1_TILE + (inst)*FULMINE_L1_TILE_SIZE),       \
		.connect_irq = FULMINE_IRQ_CONNECTOR(inst),                                        \
	};                                                                                         \
	static struct hwcrypt_data hwcrypt_data_##inst;                                            \
	DEVICE_DT_INST_DEFINE(inst, hwcrypt_init, NULL, &hwcrypt_data_##inst,                      \
			      &hwcrypt_config_##inst, POST_KERNEL, CONFIG_CRYPTO_INIT_PRIORITY,    \
			      &crypto_fulmine_api);

DT_INST_FOREACH_STATUS_OKAY(HWCRYPT_DEFINE)
