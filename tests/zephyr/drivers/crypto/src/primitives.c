/* SPDX-License-Identifier: Apache-2.0 */

/* What only the engine has: the AES round, Keccak-f[400] and the sponge. */

#include "common.h"

static const struct fulmine_sponge_params full = {.rate_bits = 128, .rounds = 20};
static uint8_t counting[32];
static uint8_t *const iv = counting + 16;
static struct cipher_ctx ctx;

static void before(void *unused)
{
	ARRAY_FOR_EACH(counting, i)
	{
		counting[i] = i;
	}
	ctx = context(SEPARATE, 16);
	ctx.key.bit_stream = counting;
}

static void after(void *unused)
{
	(void)cipher_free_session(ENGINE, &ctx);
}

ZTEST_SUITE(crypto_primitives, NULL, NULL, before, after, NULL);

/* FIPS 197, appendix C.1: rounds 1 and 10. */
ZTEST(crypto_primitives, test_aes_rounds)
{
	struct cipher_pkt pkt = packet(big[0], big[1], 16);

	unhex(counting, "d6aa74fdd2af72fadaa678f1d6ab76fe");
	unhex(big[0], "00102030405060708090a0b0c0d0e0f0");
	begin(ENGINE, &ctx, CRYPTO_CIPHER_MODE_ECB, ENCRYPT);
	zassert_ok(fulmine_aes_round_op(&ctx, &pkt, false));
	assert_hex(big[1], "89d810e8855ace682d1843d8cb128fe4");

	unhex(counting, "13111d7fe3944a17f307a78b4d2b30c5");
	unhex(big[0], "bd6e7c3df2b5779e0b61216e8b10b689");
	begin(ENGINE, &ctx, CRYPTO_CIPHER_MODE_ECB, ENCRYPT);
	zassert_ok(fulmine_aes_round_op(&ctx, &pkt, true));
	assert_hex(big[1], "69c4e0d86a7b0430d8cdb78070b4c55a");
}

/* The Keccak team's vector for the zero state, in enough states to need two tiles. */
ZTEST(crypto_primitives, test_keccak)
{
	const size_t states = 100;
	struct cipher_pkt pkt = packet(big[0], big[1], states * FULMINE_KECCAK_SIZE);

	memset(big[0], 0, pkt.in_len);
	zassert_ok(fulmine_sponge_begin_session(ENGINE, &ctx, &full, ENCRYPT));
	zassert_ok(fulmine_keccak_op(&ctx, &pkt));
	for (size_t i = 0; i < states; i++) {
		assert_hex(big[1] + i * FULMINE_KECCAK_SIZE,
			   "f509ac40a90ff5149fe8a0ecd15b7078f0ef8fbf3703526075"
			   "dcc90e76e74652a159815d956d146e3e63ee58ff714c718eb3");
	}
	pkt.in_len--;
	zassert_equal(fulmine_keccak_op(&ctx, &pkt), -EINVAL);
}

/* The example in docs/reference/hwcrypt.md. */
ZTEST(crypto_primitives, test_sponge)
{
	struct cipher_pkt pkt = packet((const uint8_t *)"Fulmine", big[0], 7);
	struct cipher_aead_pkt aead = {&pkt, (uint8_t *)"header", 6, big[0] + 7};

	zassert_ok(fulmine_sponge_begin_session(ENGINE, &ctx, &full, ENCRYPT));
	zassert_ok(fulmine_sponge_aead_op(&ctx, &aead, iv));
	assert_hex(big[0], "407dbf91e3bd6d6d18445addb3f5bd037c939c9377772c");

	pkt = packet(big[0], big[1], 7);
	zassert_ok(fulmine_sponge_begin_session(ENGINE, &ctx, &full, DECRYPT));
	zassert_ok(fulmine_sponge_op(&ctx, &pkt, iv));
	zassert_mem_equal(big[1], "Fulmine", 7);

	aead.ad_len--;
	zassert_equal(fulmine_sponge_aead_op(&ctx, &aead, iv), -EFAULT);
	assert_hex(big[1], "00000000000000");
	aead.ad_len++;
	zassert_ok(fulmine_sponge_aead_op(&ctx, &aead, iv));
	zassert_mem_equal(big[1], "Fulmine", 7);
}

/* The tags are those of fulmine.core.sponge_seal(), which takes each message in one piece. */
ZTEST(crypto_primitives, test_sponge_in_tiles_and_without_text)
{
	const struct fulmine_sponge_params light = {.rate_bits = 32, .rounds = 6};
	uint8_t tag[FULMINE_SPONGE_TAG_SIZE];
	struct cipher_pkt pkt = packet(big[0], big[1], BIG_SIZE);
	struct cipher_aead_pkt aead = {&pkt, big[0], 5000, tag};

	memset(big[0], 'x', BIG_SIZE);
	zassert_ok(fulmine_sponge_begin_session(ENGINE, &ctx, &light, ENCRYPT));
	zassert_ok(fulmine_sponge_aead_op(&ctx, &aead, iv));
	assert_hex(tag, "db8f9a00dc38c3a41378a6bd90371ee3");

	pkt = packet(NULL, NULL, 0);
	zassert_ok(fulmine_sponge_aead_op(&ctx, &aead, iv));
	assert_hex(tag, "804fbf5f83dc19605a086bb1a59bbaa4");
}

ZTEST(crypto_primitives, test_what_is_not_offered)
{
	static const struct fulmine_sponge_params bad[] = {
		{0, 20}, {24, 20}, {8, 0}, {8, 19}, {8, 21}};
	struct cipher_pkt pkt = packet(big[0], big[1], 16);

	ARRAY_FOR_EACH_PTR(bad, params)
	{
		zassert_equal(fulmine_sponge_begin_session(ENGINE, &ctx, params, ENCRYPT), -EINVAL);
	}
	zassert_equal(fulmine_sponge_begin_session(SOFTWARE, &ctx, &full, ENCRYPT), -ENOTSUP);
	begin(SOFTWARE, &ctx, CRYPTO_CIPHER_MODE_ECB, ENCRYPT);
	zassert_equal(fulmine_aes_round_op(&ctx, &pkt, false), -ENOTSUP);
	zassert_ok(cipher_free_session(SOFTWARE, &ctx));

	const struct device *other = DEVICE_DT_GET(DT_CHOSEN(zephyr_console));

	zassert_equal(fulmine_xts_begin_session(other, &ctx, ENCRYPT), -ENOSYS);
}
