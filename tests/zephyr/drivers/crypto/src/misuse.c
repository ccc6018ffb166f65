/* SPDX-License-Identifier: Apache-2.0 */

/* Calls from the wrong place or in the wrong order, and what a session leaves behind. */

#include <zephyr/irq_offload.h>

#include <fulmine/drivers/facv.h>
#include <fulmine/drivers/hash.h>
#include <fulmine/hal/facv.h>

#include "../../../../../drivers/crypto/crypto_fulmine_engine.h"
#include "common.h"

ZTEST_SUITE(crypto_misuse, NULL, NULL, NULL, NULL, NULL);

static int locked, freed;

static void lock_and_free(const void *session)
{
	struct cipher_ctx *ctx = (struct cipher_ctx *)session;

	locked = fulmine_crypto_lock(ctx->device);
	fulmine_crypto_unlock(ctx->device);
	freed = cipher_free_session(ctx->device, ctx);
}

ZTEST(crypto_misuse, test_an_isr_can_neither_lock_nor_free)
{
	FOR_EACH_DEVICE(dev) {
		struct cipher_ctx ctx = context(SEPARATE, 16);

		begin(dev, &ctx, CRYPTO_CIPHER_MODE_ECB, ENCRYPT);
		irq_offload(lock_and_free, &ctx);
		zassert_equal(locked, -EPERM);
		zassert_equal(freed, -EPERM);
		zassert_ok(cipher_free_session(dev, &ctx));
	}
}

#ifdef CONFIG_FULMINE_CRYPTO_ENGINE

#define FACV      DEVICE_DT_GET(DT_NODELABEL(facv))
#define RECRYPTOR DEVICE_DT_GET(DT_NODELABEL(recryptor))

ZTEST(crypto_misuse, test_a_stray_unlock_does_not_leave_a_key_in_the_engine)
{
	struct cipher_ctx ctx = context(SEPARATE, 16);
	struct cipher_pkt pkt = packet(key, big[0], 16);

	fulmine_crypto_unlock(FACV);
	begin(FACV, &ctx, CRYPTO_CIPHER_MODE_ECB, ENCRYPT);
	zassert_ok(cipher_block_op(&ctx, &pkt));

	uint32_t power = fulmine_hal_read(FULMINE_FACV_BASE + FULMINE_FACV_POWER);

	zassert_ok(cipher_free_session(FACV, &ctx));
	zassert_equal(power, 0);
}

ZTEST(crypto_misuse, test_a_hash_takes_a_new_message_after_a_missing_buffer)
{
	struct hash_ctx ctx = {.flags = CAP_SYNC_OPS | CAP_SEPARATE_IO_BUFS};
	struct hash_pkt pkt = {.in_buf = (uint8_t *)"abc", .in_len = 3};

	zassert_ok(fulmine_hash_begin_session(RECRYPTOR, &ctx, FULMINE_HASH_SHA3_224));
	zassert_ok(hash_update(&ctx, &pkt));
	zassert_equal(hash_compute(&ctx, &pkt), -EINVAL);
	pkt.out_buf = big[0];
	zassert_ok(hash_compute(&ctx, &pkt));
	zassert_ok(hash_free_session(RECRYPTOR, &ctx));
	assert_hex(big[0], "e642824c3f8cf24ad09234ee7d3c766fc9a3a5168d0c94ad73b46fdf");
}

ZTEST(crypto_misuse, test_no_mask_outlasts_a_session_that_another_displaced)
{
	static const uint8_t zeros[FULMINE_MODES_BLOCK];
	const struct crypto_fulmine_engine_data *data = FACV->data;
	struct cipher_ctx ctx = context(SEPARATE, 32);
	struct cipher_ctx other = context(SEPARATE, 16);
	struct cipher_pkt pkt = packet(key, big[0], 16);
	bool wiped;

	zassert_ok(fulmine_xts_begin_session(FACV, &ctx, ENCRYPT));
	begin(FACV, &other, CRYPTO_CIPHER_MODE_ECB, ENCRYPT);
	zassert_ok(fulmine_xts_op(&ctx, &pkt, key));
	zassert_ok(cipher_block_op(&other, &pkt));
	zassert_ok(cipher_free_session(FACV, &ctx));
	wiped = memcmp(data->unit.mask, zeros, sizeof(zeros)) == 0;
	zassert_ok(cipher_free_session(FACV, &other));
	zassert_true(wiped);
}

ZTEST(crypto_misuse, test_an_xts_unit_goes_on_in_another_design)
{
	struct cipher_ctx ctx = context(SEPARATE, 64);
	struct cipher_pkt whole = packet(key, big[0], 53);
	struct cipher_pkt head = packet(key, big[1], 32);
	struct cipher_pkt tail = packet(key + 32, big[1] + 32, 21);

	zassert_ok(fulmine_xts_begin_session(FACV, &ctx, ENCRYPT));
	zassert_ok(fulmine_xts_op(&ctx, &whole, key));
	zassert_ok(fulmine_facv_select(FACV, FULMINE_FACV_MMIO, FULMINE_FACV_FULLY_UNROLLED));
	zassert_ok(fulmine_xts_op(&ctx, &head, key));
	zassert_ok(fulmine_facv_select(FACV, FULMINE_FACV_ROCC_MEM, FULMINE_FACV_ROLLED));
	zassert_ok(fulmine_xts_op(&ctx, &tail, NULL));
	zassert_ok(cipher_free_session(FACV, &ctx));
	zassert_mem_equal(big[0], big[1], 53);
}

static K_SEM_DEFINE(done, 0, 2);

static void count_success(struct cipher_pkt *pkt, int status)
{
	if (status == 0) {
		k_sem_give(&done);
	}
}

ZTEST(crypto_misuse, test_every_device_continues_a_queued_xts_unit)
{
	struct cipher_ctx sync = context(SEPARATE, 32);
	struct cipher_pkt whole = packet(key, big[0], 53);

	zassert_ok(fulmine_xts_begin_session(SOFTWARE, &sync, ENCRYPT));
	zassert_ok(fulmine_xts_op(&sync, &whole, key));
	zassert_ok(cipher_free_session(SOFTWARE, &sync));
	FOR_EACH_DEVICE(dev) {
		struct cipher_ctx ctx =
			context(CAP_RAW_KEY | CAP_ASYNC_OPS | CAP_SEPARATE_IO_BUFS, 32);
		struct cipher_pkt head = packet(key, memset(big[1], 0, 53), 32);
		struct cipher_pkt tail = packet(key + 32, big[1] + 32, 21);

		zassert_ok(cipher_callback_set(dev, count_success));
		zassert_ok(fulmine_xts_begin_session(dev, &ctx, ENCRYPT));
		zassert_ok(fulmine_xts_op(&ctx, &head, key));
		zassert_ok(fulmine_xts_op(&ctx, &tail, NULL));
		zassert_ok(k_sem_take(&done, K_SECONDS(30)));
		zassert_ok(k_sem_take(&done, K_SECONDS(30)));
		zassert_ok(cipher_free_session(dev, &ctx));
		zassert_mem_equal(big[0], big[1], 53);
	}
}

#endif /* CONFIG_FULMINE_CRYPTO_ENGINE */
