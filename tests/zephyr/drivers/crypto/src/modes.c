/* SPDX-License-Identifier: Apache-2.0 */

/* Zephyr's five modes, against Mbed TLS's. */

#include <mbedtls/aes.h>
#include <mbedtls/ccm.h>
#include <mbedtls/gcm.h>

#include "common.h"

#define MAX_LENGTH 1040

static const size_t lengths[] = {16, 48, 256, 272, MAX_LENGTH};

/* At odd addresses. */
static uint8_t *const plain = big[0] + 1;
static uint8_t *const expected = big[0] + 2 * MAX_LENGTH + 1;
static uint8_t *const result = big[1] + 3;
static uint8_t iv[20];
static mbedtls_aes_context reference;

static void before(void *unused)
{
	fill(plain, MAX_LENGTH, 1);
	fill(iv, sizeof(iv), 2);
	mbedtls_aes_init(&reference);
	zassert_ok(mbedtls_aes_setkey_enc(&reference, key, 128));
}

ZTEST_SUITE(crypto_modes, NULL, NULL, before, NULL, NULL);

ZTEST(crypto_modes, test_ecb)
{
	for (size_t at = 0; at < MAX_LENGTH; at += 16) {
		mbedtls_aes_crypt_ecb(&reference, MBEDTLS_AES_ENCRYPT, plain + at, expected + at);
	}
	FOR_EACH_DEVICE(dev) {
		struct cipher_ctx ctx = context(SEPARATE, 16);
		struct cipher_pkt one = packet(plain, result, 16);
		struct cipher_pkt many = packet(expected, result, MAX_LENGTH);

		begin(dev, &ctx, CRYPTO_CIPHER_MODE_ECB, ENCRYPT);
		zassert_ok(cipher_block_op(&ctx, &one));
		zassert_mem_equal(result, expected, 16);
		zassert_equal(cipher_block_op(&ctx, &many), -EINVAL);
		begin(dev, &ctx, CRYPTO_CIPHER_MODE_ECB, DECRYPT);
		zassert_ok(fulmine_ecb_bulk_op(&ctx, &many));
		zassert_mem_equal(result, plain, MAX_LENGTH);
		zassert_ok(cipher_free_session(dev, &ctx));
	}
}

static void check_cbc(const struct device *dev, uint16_t flags, size_t length)
{
	size_t prefix = flags & CAP_NO_IV_PREFIX ? 0 : 16;
	struct cipher_ctx ctx = context(flags, 16);
	struct cipher_pkt pkt = packet(plain, result, length);
	uint8_t chain[16];

	memcpy(chain, iv, sizeof(chain));
	mbedtls_aes_crypt_cbc(&reference, MBEDTLS_AES_ENCRYPT, length, chain, plain, expected);
	if (flags & CAP_INPLACE_OPS) {
		pkt = packet(memcpy(result, plain, length), NULL, length);
	}
	pkt.out_buf_max = length + prefix;
	begin(dev, &ctx, CRYPTO_CIPHER_MODE_CBC, ENCRYPT);
	zassert_ok(cipher_cbc_op(&ctx, &pkt, iv));
	zassert_equal(pkt.out_len, length + prefix);
	zassert_mem_equal(result, iv, prefix);
	zassert_mem_equal(result + prefix, expected, length);

	pkt = packet(result, flags & CAP_INPLACE_OPS ? NULL : expected, length + prefix);
	begin(dev, &ctx, CRYPTO_CIPHER_MODE_CBC, DECRYPT);
	zassert_ok(cipher_cbc_op(&ctx, &pkt, prefix > 0 ? result : iv));
	zassert_equal(pkt.out_len, length);
	zassert_mem_equal(flags & CAP_INPLACE_OPS ? result : expected, plain, length);
	zassert_ok(cipher_free_session(dev, &ctx));
}

ZTEST(crypto_modes, test_cbc_with_and_without_the_iv_prefix)
{
	FOR_EACH_DEVICE(dev) {
		ARRAY_FOR_EACH(lengths, i)
		{
			check_cbc(dev, SEPARATE, lengths[i]);
			check_cbc(dev, IN_PLACE, lengths[i]);
			check_cbc(dev, SEPARATE | CAP_NO_IV_PREFIX, lengths[i]);
			check_cbc(dev, IN_PLACE | CAP_NO_IV_PREFIX, lengths[i]);
		}
	}
}

ZTEST(crypto_modes, test_ctr)
{
	const size_t length = MAX_LENGTH - 3;
	uint8_t counter[16] = {0};
	uint8_t stream[16];
	size_t used = 0;

	memcpy(counter, iv, 12);
	mbedtls_aes_crypt_ctr(&reference, length, &used, counter, stream, plain, expected);
	FOR_EACH_DEVICE(dev) {
		struct cipher_ctx ctx = context(SEPARATE, 16);
		struct cipher_pkt pkt = packet(plain, result, length);

		ctx.mode_params.ctr_info.ctr_len = 32;
		result[length] = GUARD;
		begin(dev, &ctx, CRYPTO_CIPHER_MODE_CTR, DECRYPT);
		zassert_ok(cipher_ctr_op(&ctx, &pkt, iv));
		zassert_mem_equal(result, expected, length);
		zassert_equal(result[length], GUARD);
		zassert_ok(cipher_free_session(dev, &ctx));
	}
}

/* `expected` holds the ciphertext and the tag, with `key` as associated data. */
static void check_aead(const struct device *dev, struct cipher_ctx *ctx, enum cipher_mode mode,
		       size_t length)
{
	int (*op)(struct cipher_ctx *, struct cipher_aead_pkt *, uint8_t *) =
		mode == CRYPTO_CIPHER_MODE_CCM ? cipher_ccm_op : cipher_gcm_op;
	struct cipher_pkt pkt = packet(plain, result, length);
	struct cipher_aead_pkt aead = {&pkt, (uint8_t *)key, 21, result + length};

	begin(dev, ctx, mode, ENCRYPT);
	zassert_ok(op(ctx, &aead, iv));
	zassert_equal(pkt.out_len, length + 16);
	zassert_mem_equal(result, expected, length + 16);

	pkt = packet(expected, result, length);
	begin(dev, ctx, mode, DECRYPT);
	zassert_ok(op(ctx, &aead, iv));
	zassert_equal(pkt.out_len, length);
	zassert_mem_equal(result, plain, length);

	/* The plaintext replaces the start of a packet, where the associated data is. */
	uint8_t *ad = memcpy(result + 2 * MAX_LENGTH, key, aead.ad_len);
	struct cipher_pkt shifted = packet(memcpy(ad + aead.ad_len, expected, length), ad, length);

	zassert_ok(op(ctx, &(struct cipher_aead_pkt){&shifted, ad, aead.ad_len, aead.tag}, iv));
	zassert_mem_equal(ad, plain, length);

	aead.tag[15] ^= 1;
	zassert_equal(op(ctx, &aead, iv), -EFAULT);
	zassert_equal(pkt.out_len, 0);
	for (size_t i = 0; i < length; i++) {
		zassert_equal(result[i], 0, "forged plaintext was released");
	}
	zassert_ok(cipher_free_session(dev, ctx));
}

ZTEST(crypto_modes, test_ccm)
{
	struct cipher_ctx ctx = context(SEPARATE, 16);
	mbedtls_ccm_context ccm;

	ctx.mode_params.ccm_info = (struct ccm_params){.tag_len = 16, .nonce_len = 13};
	mbedtls_ccm_init(&ccm);
	zassert_ok(mbedtls_ccm_setkey(&ccm, MBEDTLS_CIPHER_ID_AES, key, 128));
	ARRAY_FOR_EACH(lengths, i)
	{
		size_t length = lengths[i] - i;

		zassert_ok(mbedtls_ccm_encrypt_and_tag(&ccm, length, iv, 13, key, 21, plain,
						       expected, expected + length, 16));
		FOR_EACH_DEVICE(dev) {
			check_aead(dev, &ctx, CRYPTO_CIPHER_MODE_CCM, length);
		}
	}
	mbedtls_ccm_free(&ccm);
}

ZTEST(crypto_modes, test_gcm)
{
	struct cipher_ctx ctx = context(SEPARATE, 16);
	static mbedtls_gcm_context gcm;

	mbedtls_gcm_init(&gcm);
	zassert_ok(mbedtls_gcm_setkey(&gcm, MBEDTLS_CIPHER_ID_AES, key, 128));
	ARRAY_FOR_EACH(lengths, i)
	{
		size_t length = lengths[i] - i;
		size_t nonce = i % 2 == 0 ? 12 : sizeof(iv);

		ctx.mode_params.gcm_info = (struct gcm_params){.tag_len = 16, .nonce_len = nonce};
		zassert_ok(mbedtls_gcm_crypt_and_tag(&gcm, MBEDTLS_GCM_ENCRYPT, length, iv, nonce,
						     key, 21, plain, expected, 16,
						     expected + length));
		FOR_EACH_DEVICE(dev) {
			check_aead(dev, &ctx, CRYPTO_CIPHER_MODE_GCM, length);
		}
	}
	mbedtls_gcm_free(&gcm);
}
