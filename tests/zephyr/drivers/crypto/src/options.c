/* SPDX-License-Identifier: Apache-2.0 */

/* What the options' shared backend adds to the modes: hashes, and keys that pass through a hart. */

#include <fulmine/drivers/hash.h>
#include <fulmine/hal/ledger.h>

#include "common.h"

#ifdef CONFIG_FULMINE_CRYPTO_ENGINE

#define FACV      DEVICE_DT_GET(DT_NODELABEL(facv))
#define HASK      DEVICE_DT_GET(DT_NODELABEL(hask))
#define RECRYPTOR DEVICE_DT_GET(DT_NODELABEL(recryptor))
#define FLAGS     (CAP_SYNC_OPS | CAP_SEPARATE_IO_BUFS)
#define LENGTH    1000

/* Of LENGTH bytes that count modulo 251, by OpenSSL. */
static const struct {
	const struct device *dev;
	enum fulmine_hash_algorithm algorithm;
	const char *digest;
} hashes[] = {
	{HASK, FULMINE_HASH_MD5, "a24f1e3ef66950e1327f210e3997ba2c"},
	{HASK, FULMINE_HASH_SHA1, "c9c960a0b925474fab83942cc27d504fc24ac37b"},
	{RECRYPTOR, FULMINE_HASH_SHA3_224,
	 "51481b8dbd6b73dd110a967f438aa22facfcdce1eb5d2b36a5ec023f"},
	{RECRYPTOR, FULMINE_HASH_SHA3_256,
	 "48e66a01861d0eadaacdb7a6ae7db6b9ac79242ecced4154a9fbb33c4e3cc571"},
	{RECRYPTOR, FULMINE_HASH_SHA3_384,
	 "43e60a7ef818a0e367fcd4ede8f5fabbdb7090cb45972bb7a84038cc3abf4fc2"
	 "6c4f44b59d3a0306c973b66e84c8890b"},
	{RECRYPTOR, FULMINE_HASH_SHA3_512,
	 "b8030d306ae990bc794bfb3a6100f67851889d6c272257afac7d1077a18660d6"
	 "ea8d0da5d2299c3ebaa0d34baf62cc58ac1fd4476506cf512a4897bb083a6fc4"},
};

static uint8_t *const message = big[0] + 1;
static uint8_t *const digest = big[1] + 1;

static void before(void *unused)
{
	for (size_t i = 0; i < LENGTH; i++) {
		message[i] = i % 251;
	}
}

ZTEST_SUITE(crypto_options, NULL, NULL, before, NULL, NULL);

ZTEST(crypto_options, test_a_hash_whole_and_again_in_pieces_between_aes_blocks)
{
	ARRAY_FOR_EACH_PTR(hashes, each)
	{
		struct hash_ctx ctx = {.flags = FLAGS};
		struct hash_pkt pkt = {.in_buf = message, .in_len = LENGTH, .out_buf = digest};
		struct cipher_ctx aes = context(SEPARATE, 16);
		uint8_t block[16];
		struct cipher_pkt one = packet(key, block, sizeof(block));

		digest[fulmine_hash_digest_size(each->algorithm)] = GUARD;
		zassert_ok(fulmine_hash_begin_session(each->dev, &ctx, each->algorithm));
		zassert_ok(hash_compute(&ctx, &pkt));
		assert_hex(digest, each->digest);
		zassert_equal(digest[fulmine_hash_digest_size(each->algorithm)], GUARD);

		/* The lock would keep the AES key in the engine, if the hash did not displace it.
		 */
		zassert_ok(fulmine_crypto_lock(each->dev));
		begin(each->dev, &aes, CRYPTO_CIPHER_MODE_ECB, ENCRYPT);
		for (pkt.in_len = 0; pkt.in_buf + pkt.in_len < message + LENGTH; pkt.in_len += 37) {
			zassert_ok(hash_update(&ctx, &pkt));
			pkt.in_buf += pkt.in_len;
			zassert_ok(cipher_block_op(&aes, &one));
			assert_hex(block, "e56e26f5608b8d268f2556e198a0e01b");
		}
		fulmine_crypto_unlock(each->dev);
		pkt.in_len = message + LENGTH - pkt.in_buf;
		memset(digest, 0, FULMINE_HASH_MAX_DIGEST_SIZE);
		zassert_ok(hash_compute(&ctx, &pkt));
		assert_hex(digest, each->digest);
		zassert_ok(cipher_free_session(each->dev, &aes));
		zassert_ok(hash_free_session(each->dev, &ctx));
	}
}

ZTEST(crypto_options, test_hash_sessions_that_cannot_be)
{
	struct hash_ctx ctx[CONFIG_FULMINE_CRYPTO_HASH_SESSIONS + 1];
	struct hash_ctx *last = &ctx[CONFIG_FULMINE_CRYPTO_HASH_SESSIONS];
	struct hash_pkt pkt = {.in_buf = message, .in_len = 1, .out_buf = digest};

	*last = (struct hash_ctx){.flags = FLAGS};
	zassert_equal(fulmine_hash_begin_session(ENGINE, last, FULMINE_HASH_MD5), -ENOTSUP);
	zassert_equal(fulmine_hash_begin_session(HASK, last, FULMINE_HASH_SHA3_256), -ENOTSUP);
	zassert_equal(hash_begin_session(HASK, last, CRYPTO_HASH_ALGO_SHA256), -ENOTSUP);
	ARRAY_FOR_EACH_PTR(ctx, each)
	{
		*each = (struct hash_ctx){.flags = FLAGS};
		zassert_equal(fulmine_hash_begin_session(HASK, each, FULMINE_HASH_MD5),
			      each == last ? -ENOSPC : 0);
	}
	zassert_equal(hash_compute(last, &pkt), -EINVAL);
	pkt.out_buf = NULL;
	zassert_equal(hash_compute(&ctx[0], &pkt), -EINVAL);
	ARRAY_FOR_EACH_PTR(ctx, each)
	{
		zassert_equal(hash_free_session(HASK, each), each == last ? -EINVAL : 0);
	}
}

/* The launcher lets firmware read slot 1 but not slot 0, and leaves slot 15 empty. */
ZTEST(crypto_options, test_only_a_readable_key_comes_from_the_store)
{
	static const struct {
		unsigned int slot;
		int error;
	} cases[] = {{0, -EACCES}, {1, 0}, {15, -ENOENT}};

	ARRAY_FOR_EACH_PTR(cases, each)
	{
		struct cipher_ctx ctx = context(CAP_OPAQUE_KEY_HNDL | FLAGS, 16);
		struct cipher_pkt pkt = packet(key, digest, 16);

		ctx.key.handle = FULMINE_KEY_SLOT(each->slot);
		begin(HASK, &ctx, CRYPTO_CIPHER_MODE_ECB, ENCRYPT);
		zassert_equal(cipher_block_op(&ctx, &pkt), each->error);
		zassert_ok(cipher_free_session(HASK, &ctx));
	}
}

static uint64_t energy_of_a_loop(void)
{
	unsigned int lock = irq_lock();
	uint64_t start = fulmine_hal_energy_pj();

	fill(message, LENGTH, 1);

	uint64_t spent = fulmine_hal_energy_pj() - start;

	irq_unlock(lock);
	return spent;
}

ZTEST(crypto_options, test_an_open_session_draws_no_power)
{
	const struct device *const options[] = {FACV, RECRYPTOR, HASK};
	uint64_t alone = energy_of_a_loop();

	ARRAY_FOR_EACH(options, i)
	{
		struct cipher_ctx ctx = context(SEPARATE, 16);
		struct cipher_pkt pkt = packet(key, digest, 16);

		begin(options[i], &ctx, CRYPTO_CIPHER_MODE_ECB, ENCRYPT);
		zassert_ok(cipher_block_op(&ctx, &pkt));
		zassert_within(energy_of_a_loop(), alone, alone / 100);
		zassert_ok(cipher_free_session(options[i], &ctx));
	}
}

#endif /* CONFIG_FULMINE_CRYPTO_ENGINE */
