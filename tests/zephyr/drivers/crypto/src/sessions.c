/* SPDX-License-Identifier: Apache-2.0 */

/* Mistakes that callers make. */

#include <zephyr/irq_offload.h>

#include <fulmine/regs/hwcrypt.h>

#include "common.h"

#define POOL CONFIG_FULMINE_CRYPTO_SESSIONS

ZTEST_SUITE(crypto_sessions, NULL, NULL, NULL, NULL, NULL);

static int begin_ecb(const struct device *dev, struct cipher_ctx *ctx)
{
	return cipher_begin_session(dev, ctx, CRYPTO_CIPHER_ALGO_AES, CRYPTO_CIPHER_MODE_ECB,
				    ENCRYPT);
}

ZTEST(crypto_sessions, test_one_context_more_than_the_pool)
{
	struct cipher_ctx ctx[POOL + 1];
	uint8_t before[POOL][16];
	struct cipher_pkt pkt;

	FOR_EACH_DEVICE(dev) {
		for (size_t i = 0; i < POOL; i++) {
			ctx[i] = context(SEPARATE, 16);
			ctx[i].key.bit_stream += i + 1;
			pkt = packet(key, before[i], 16);
			zassert_ok(begin_ecb(dev, &ctx[i]));
			zassert_ok(cipher_block_op(&ctx[i], &pkt));
		}

		/* Even as a copy, with another's session in it. */
		ctx[POOL] = ctx[0];
		zassert_equal(begin_ecb(dev, &ctx[POOL]), -ENOSPC);
		zassert_equal(cipher_block_op(&ctx[POOL], &pkt), -EINVAL);
		zassert_equal(cipher_free_session(dev, &ctx[POOL]), -EINVAL);

		for (size_t i = 0; i < POOL; i++) {
			pkt = packet(key, big[0], 16);
			zassert_ok(cipher_block_op(&ctx[i], &pkt));
			zassert_mem_equal(big[0], before[i], 16);
			zassert_ok(cipher_free_session(dev, &ctx[i]));
		}
	}
}

/* Both the encrypting session and its packet suit every mode, until a test spoils them. */
static int operate(struct cipher_ctx *ctx, struct cipher_pkt *pkt)
{
	uint8_t *iv = (uint8_t *)key;
	struct cipher_aead_pkt aead = {.pkt = pkt, .tag = big[1] + 64};

	switch (ctx->ops.cipher_mode) {
	case CRYPTO_CIPHER_MODE_ECB:
		return cipher_block_op(ctx, pkt);
	case CRYPTO_CIPHER_MODE_CBC:
		return cipher_cbc_op(ctx, pkt, iv);
	case CRYPTO_CIPHER_MODE_CTR:
		return cipher_ctr_op(ctx, pkt, iv);
	case CRYPTO_CIPHER_MODE_CCM:
		return cipher_ccm_op(ctx, &aead, iv);
	case CRYPTO_CIPHER_MODE_GCM:
		return cipher_gcm_op(ctx, &aead, iv);
	default:
		return fulmine_xts_op(ctx, pkt, iv);
	}
}

/* Mode 0 stands for XTS. */
static void begin_any(const struct device *dev, struct cipher_ctx *ctx, int mode, uint16_t flags)
{
	*ctx = context(flags | CAP_NO_IV_PREFIX, mode == 0 ? 32 : 16);
	if (mode == CRYPTO_CIPHER_MODE_CTR) {
		ctx->mode_params.ctr_info.ctr_len = 32;
	} else {
		ctx->mode_params.ccm_info = (struct ccm_params){.tag_len = 16, .nonce_len = 12};
	}
	if (mode == 0) {
		zassert_ok(fulmine_xts_begin_session(dev, ctx, ENCRYPT));
	} else {
		begin(dev, ctx, mode, ENCRYPT);
	}
}

static void assert_refused(struct cipher_ctx *ctx, struct cipher_pkt pkt, int error)
{
	memset(big[1], GUARD, 128);
	zassert_equal(operate(ctx, &pkt), error, "mode %d", ctx->ops.cipher_mode);
	for (size_t i = 0; i < 128; i++) {
		zassert_equal(big[1][i], GUARD);
	}
}

ZTEST(crypto_sessions, test_bad_packets_and_freed_contexts_write_nothing)
{
	FOR_EACH_DEVICE(dev) {
		for (int mode = 0; mode <= CRYPTO_CIPHER_MODE_GCM; mode++) {
			uint8_t *out = big[1] + 16;
			struct cipher_pkt too_short = packet(key, out, 16);
			struct cipher_ctx ctx;

			too_short.out_buf_max = 15;
			begin_any(dev, &ctx, mode, SEPARATE);
			assert_refused(&ctx, packet(key, out, -16), -EINVAL);
			assert_refused(&ctx, packet(NULL, out, 16), -EINVAL);
			assert_refused(&ctx, packet(out, NULL, 16), -EINVAL);
			assert_refused(&ctx, too_short, -ENOBUFS);
			zassert_ok(cipher_free_session(dev, &ctx));
			assert_refused(&ctx, packet(key, out, 16), -EINVAL);
			zassert_equal(cipher_free_session(dev, &ctx), -EINVAL);
		}
	}
}

ZTEST(crypto_sessions, test_the_iv_prefix_needs_room)
{
	struct cipher_ctx ctx = context(IN_PLACE, 16);

	begin(ENGINE, &ctx, CRYPTO_CIPHER_MODE_CBC, ENCRYPT);
	assert_refused(&ctx, packet(big[1], NULL, 16), -ENOBUFS);
	zassert_ok(cipher_free_session(ENGINE, &ctx));
}

ZTEST(crypto_sessions, test_in_place_with_a_null_output_buffer)
{
	FOR_EACH_DEVICE(dev) {
		for (int mode = 0; mode <= CRYPTO_CIPHER_MODE_GCM; mode++) {
			struct cipher_pkt separate = packet(key, big[0], 16);
			struct cipher_pkt in_place = packet(memcpy(big[1], key, 16), NULL, 16);
			struct cipher_ctx ctx;

			begin_any(dev, &ctx, mode, SEPARATE);
			zassert_ok(operate(&ctx, &separate));
			begin_any(dev, &ctx, mode, IN_PLACE);
			zassert_ok(operate(&ctx, &in_place));
			zassert_equal(in_place.out_len, mode < CRYPTO_CIPHER_MODE_CCM ? 16 : 32);
			zassert_mem_equal(big[1], big[0], 16);
			zassert_ok(cipher_free_session(dev, &ctx));
		}
	}
}

/* As Zephyr's IEEE 802.15.4 code does. */
ZTEST(crypto_sessions, test_the_capabilities_serve_as_flags)
{
	FOR_EACH_DEVICE(dev) {
		struct cipher_pkt separate = packet(key, big[0], 16);
		struct cipher_pkt in_frame = packet(memcpy(big[1], key, 16), big[1], 16);
		struct cipher_ctx ctx;

		begin_any(dev, &ctx, CRYPTO_CIPHER_MODE_CCM, SEPARATE);
		zassert_ok(operate(&ctx, &separate));
		begin_any(dev, &ctx, CRYPTO_CIPHER_MODE_CCM, crypto_query_hwcaps(dev));
		zassert_ok(operate(&ctx, &in_frame));
		zassert_mem_equal(big[1], big[0], 16);
		zassert_ok(cipher_free_session(dev, &ctx));
	}
}

/* A network's run loads its own keys, and ends by clearing the engine. */
ZTEST(crypto_sessions, test_a_session_outlasts_other_users_of_the_engine)
{
	for (int mode = 0; mode <= CRYPTO_CIPHER_MODE_GCM; mode++) {
		struct cipher_pkt first = packet(key, big[0], 16);
		struct cipher_pkt again = packet(key, big[1], 16);
		struct cipher_ctx ctx;

		begin_any(ENGINE, &ctx, mode, SEPARATE);
		zassert_ok(operate(&ctx, &first));
		sys_write32(1, DT_REG_ADDR(DT_NODELABEL(hwcrypt)) + FULMINE_HWCRYPT_CLEAR);
		zassert_ok(operate(&ctx, &again));
		zassert_mem_equal(big[1], big[0], 16);
		sys_write32(1, DT_REG_ADDR(DT_NODELABEL(hwcrypt)) + FULMINE_HWCRYPT_KEY(0));
		zassert_ok(operate(&ctx, &again));
		zassert_mem_equal(big[1], big[0], 16);
		zassert_ok(cipher_free_session(ENGINE, &ctx));
	}
}

ZTEST(crypto_sessions, test_what_the_engine_lacks)
{
	struct cipher_ctx ctx = context(SEPARATE, 24);
	struct hash_ctx hash = {.flags = CAP_SYNC_OPS | CAP_SEPARATE_IO_BUFS};

	zassert_equal(begin_ecb(ENGINE, &ctx), -ENOTSUP);
	ctx = context(SEPARATE, 32);
	zassert_equal(begin_ecb(ENGINE, &ctx), -ENOTSUP);
	ctx = context(SEPARATE | CAP_AUTONONCE, 16);
	zassert_equal(begin_ecb(ENGINE, &ctx), -ENOTSUP);
	zassert_equal(hash_begin_session(ENGINE, &hash, CRYPTO_HASH_ALGO_SHA256), -ENOTSUP);
}

ZTEST(crypto_sessions, test_the_key_is_copied)
{
	uint8_t scratch_key[16];
	struct cipher_ctx ctx = context(SEPARATE, 16);
	struct cipher_pkt first = packet(key, big[0], 16);
	struct cipher_pkt second = packet(key, big[1], 16);

	zassert_ok(begin_ecb(ENGINE, &ctx));
	zassert_ok(cipher_block_op(&ctx, &first));
	ctx.key.bit_stream = memcpy(scratch_key, key, 16);
	zassert_ok(begin_ecb(ENGINE, &ctx));
	memset(scratch_key, 0, sizeof(scratch_key));
	zassert_ok(cipher_block_op(&ctx, &second));
	zassert_mem_equal(big[0], big[1], 16);
	zassert_ok(cipher_free_session(ENGINE, &ctx));
}

static void operate_in_isr(const void *ctx)
{
	assert_refused((struct cipher_ctx *)ctx, packet(key, big[1], 16), -EPERM);
}

ZTEST(crypto_sessions, test_a_synchronous_call_from_an_interrupt)
{
	struct cipher_ctx ctx = context(SEPARATE, 16);

	zassert_ok(begin_ecb(ENGINE, &ctx));
	irq_offload(operate_in_isr, &ctx);
	zassert_ok(cipher_free_session(ENGINE, &ctx));
}
