/* SPDX-License-Identifier: Apache-2.0 */

#include <mbedtls/aes.h>
#include <zephyr/sys/byteorder.h>

#include <fulmine/l1.h>

#include "common.h"

static const uint8_t unit_7[FULMINE_XTS_TWEAK_SIZE] = {7};

ZTEST_SUITE(crypto_xts, NULL, NULL, NULL, NULL, NULL);

static int xts(const struct device *dev, struct cipher_ctx ctx, enum cipher_op op, uint64_t unit,
	       const uint8_t *in, uint8_t *out, int length)
{
	struct cipher_pkt pkt = packet(in, out, length);
	uint8_t tweak[FULMINE_XTS_TWEAK_SIZE] = {0};

	sys_put_le64(unit, tweak);
	zassert_ok(fulmine_xts_begin_session(dev, &ctx, op));
	int error = fulmine_xts_op(&ctx, &pkt, tweak);

	zassert_equal(pkt.out_len, error == 0 ? length : 0);
	zassert_ok(cipher_free_session(dev, &ctx));
	return error;
}

/* Mbed TLS's XTS is right as long as its buffers are separate. */
static void reference(size_t key_length, const uint8_t *in, uint8_t *out, size_t length)
{
	static mbedtls_aes_xts_context ctx;

	mbedtls_aes_xts_init(&ctx);
	zassert_ok(mbedtls_aes_xts_setkey_enc(&ctx, key, 8 * key_length));
	zassert_ok(mbedtls_aes_crypt_xts(&ctx, MBEDTLS_AES_ENCRYPT, length, unit_7, in, out));
}

ZTEST(crypto_xts, test_unit_numbers_are_little_endian)
{
	const uint8_t *plain = memset(big[0], 0x44, 32);
	const struct cipher_ctx ctx = context(SEPARATE, 32);

	FOR_EACH_DEVICE(dev) {
		zassert_ok(xts(dev, ctx, ENCRYPT, 0x3333333333, plain, big[1], 32));
		assert_hex(big[1], "c454185e6a16936e39334038acef838b"
				   "fb186fff7480adc4289382ecd6d394f0");
		zassert_ok(xts(dev, ctx, ENCRYPT, 255, plain, big[1], 16));
		assert_hex(big[1], "a330ed40d10d747caa4a14fded2f8de4");
		zassert_ok(xts(dev, ctx, ENCRYPT, 256, plain, big[1], 16));
		assert_hex(big[1], "7e4a75086c1090f6baff1f2df9b1e5ca");
	}
}

ZTEST(crypto_xts, test_ieee_1619_vectors_15_to_18_in_place)
{
	static const char *const sealed[] = {
		"6c1625db4671522d3d7599601de7ca09ed",
		"d069444b7a7e0cab09e24447d24deb1fedbf",
		"e5df1351c0544ba1350b3363cd8ef4beedbf9d",
		"9d84c813f719aa2c7be3f66171c7c5c2edbf9dac",
	};
	struct cipher_ctx ctx = context(IN_PLACE, 32);
	uint8_t vector_key[32];
	uint8_t plain[20];
	uint8_t text[20];

	unhex(vector_key, "fffefdfcfbfaf9f8f7f6f5f4f3f2f1f0bfbebdbcbbbab9b8b7b6b5b4b3b2b1b0");
	unhex(plain, "000102030405060708090a0b0c0d0e0f10111213");
	ctx.key.bit_stream = vector_key;
	FOR_EACH_DEVICE(dev) {
		ARRAY_FOR_EACH(sealed, i)
		{
			memcpy(text, plain, sizeof(text));
			zassert_ok(xts(dev, ctx, ENCRYPT, 0x123456789a, text, NULL, 17 + i));
			assert_hex(text, sealed[i]);
			zassert_ok(xts(dev, ctx, DECRYPT, 0x123456789a, text, NULL, 17 + i));
			zassert_mem_equal(text, plain, sizeof(text));
		}
	}
}

ZTEST(crypto_xts, test_a_unit_has_at_least_one_block)
{
	FOR_EACH_DEVICE(dev) {
		for (int length = 0; length <= 17; length++) {
			zassert_equal(
				xts(dev, context(SEPARATE, 32), ENCRYPT, 0, key, big[1], length),
				length < 16 ? -EINVAL : 0);
		}
	}
}

ZTEST(crypto_xts, test_a_unit_larger_than_l1)
{
	fill(big[0], BIG_SIZE, 3);
	reference(32, big[0], big[1], BIG_SIZE);
	FOR_EACH_DEVICE(dev) {
		zassert_ok(xts(dev, context(IN_PLACE, 32), ENCRYPT, 7, big[0], NULL, BIG_SIZE));
		zassert_mem_equal(big[0], big[1], BIG_SIZE);
		fill(big[0], BIG_SIZE, 3);
	}
}

ZTEST(crypto_xts, test_buffers_in_flash_and_in_a_full_l1)
{
	const uint8_t *flash = (const uint8_t *)DT_REG_ADDR(DT_CHOSEN(zephyr_flash)) + 1;
	const struct cipher_ctx ctx = context(SEPARATE, 32);
	const size_t length = 1029;
	uint8_t *l1 = fulmine_l1_alloc(fulmine_l1_available());

	reference(32, flash, big[0], length);
	zassert_ok(xts(ENGINE, ctx, ENCRYPT, 7, flash, l1 + 1, length));
	zassert_mem_equal(l1 + 1, big[0], length);
	zassert_ok(xts(ENGINE, ctx, DECRYPT, 7, l1 + 1, l1 + 2000, length));
	zassert_mem_equal(l1 + 2000, flash, length);
	fulmine_l1_free(l1);
}

ZTEST(crypto_xts, test_buffers_that_partly_overlap)
{
	const size_t length = 9000;

	FOR_EACH_DEVICE(dev) {
		fill(big[0], length, 4);
		reference(32, big[0], big[1], length);
		zassert_ok(xts(dev, context(SEPARATE, 32), ENCRYPT, 7, big[0], big[0] + 5, length));
		zassert_mem_equal(big[0] + 5, big[1], length);
	}
}

ZTEST(crypto_xts, test_a_unit_in_pieces)
{
	FOR_EACH_DEVICE(dev) {
		struct cipher_ctx ctx = context(IN_PLACE, 32);
		struct cipher_pkt head = packet(big[0], NULL, 320);
		struct cipher_pkt tail = packet(big[0] + 320, NULL, 21);

		fill(big[0], 341, 5);
		reference(32, big[0], big[1], 341);
		zassert_ok(fulmine_xts_begin_session(dev, &ctx, ENCRYPT));
		zassert_equal(fulmine_xts_op(&ctx, &tail, NULL), -EINVAL, "nothing to continue");
		zassert_ok(fulmine_xts_op(&ctx, &head, unit_7));
		zassert_ok(fulmine_xts_op(&ctx, &tail, NULL));
		zassert_mem_equal(big[0], big[1], 341);
		zassert_equal(fulmine_xts_op(&ctx, &tail, NULL), -EINVAL, "the unit has ended");

		zassert_ok(fulmine_xts_op(&ctx, &head, unit_7));
		zassert_ok(xts(dev, context(IN_PLACE, 32), ENCRYPT, 0, big[1], NULL, 16));
		zassert_equal(fulmine_xts_op(&ctx, &tail, NULL), -EINVAL, "another came between");
		zassert_ok(cipher_free_session(dev, &ctx));
	}
}

ZTEST(crypto_xts, test_only_software_has_aes_256)
{
	struct cipher_ctx ctx = context(SEPARATE, 64);

	zassert_equal(fulmine_xts_begin_session(ENGINE, &ctx, ENCRYPT), -ENOTSUP);
	reference(64, key, big[0], 37);
	zassert_ok(xts(SOFTWARE, ctx, ENCRYPT, 7, key, big[1], 37));
	zassert_mem_equal(big[0], big[1], 37);
}

/* Without a device file, the launcher puts a throw-away key in slot 0 and nothing in slot 15. */
ZTEST(crypto_xts, test_a_key_from_the_key_store)
{
	struct cipher_ctx ctx =
		context(CAP_OPAQUE_KEY_HNDL | CAP_SYNC_OPS | CAP_SEPARATE_IO_BUFS, 32);

	ctx.key.handle = FULMINE_KEY_SLOT(0);
	zassert_ok(xts(ENGINE, ctx, ENCRYPT, 1, key, big[0], 40));
	zassert_not_equal(memcmp(big[0], key, 40), 0);
	zassert_ok(xts(ENGINE, ctx, DECRYPT, 1, big[0], big[1], 40));
	zassert_mem_equal(big[1], key, 40);

	ctx.key.handle = FULMINE_KEY_SLOT(15);
	zassert_equal(xts(ENGINE, ctx, ENCRYPT, 1, key, big[0], 40), -ENOENT);
	ctx.key.handle = FULMINE_KEY_SLOT(16);
	zassert_equal(fulmine_xts_begin_session(ENGINE, &ctx, ENCRYPT), -EINVAL);
}
