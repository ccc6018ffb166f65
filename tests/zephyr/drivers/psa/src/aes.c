/* SPDX-License-Identifier: Apache-2.0 */

/*
 * PSA on the engine against Mbed TLS's own code, which runs while the engine is locked. Its own
 * GHASH runs for pieces of up to one block.
 */

#include <mbedtls/aes.h>
#include <psa/crypto.h>
#include <zephyr/irq_offload.h>
#include <zephyr/ztest.h>

#include <fulmine/drivers/crypto.h>
#include <fulmine/port/cluster.h>
#include <fulmine/port/power.h>
#include <fulmine/regs/power.h>

#define ENGINE  DEVICE_DT_GET(DT_NODELABEL(hwcrypt))
#define LONGEST 4096
#define ROOM    (LONGEST + 64)
#define GUARD   0xa5

static const psa_algorithm_t algorithms[] = {
	PSA_ALG_ECB_NO_PADDING,
	PSA_ALG_CBC_NO_PADDING,
	PSA_ALG_CBC_PKCS7,
	PSA_ALG_CTR,
	PSA_ALG_CCM_STAR_NO_TAG,
	PSA_ALG_CCM,
	PSA_ALG_AEAD_WITH_SHORTENED_TAG(PSA_ALG_CCM, 4),
	PSA_ALG_GCM,
	PSA_ALG_AEAD_WITH_SHORTENED_TAG(PSA_ALG_GCM, 12),
};

/* The key, the associated data and the text all come from here. */
static uint8_t noise[ROOM] __aligned(4);
static uint8_t expected[ROOM] __aligned(4);
static uint8_t result[ROOM] __aligned(4);

/* As CTR's counter it carries through many bytes. */
static const uint8_t iv[16] = {1, 2, 3, [8 ... 14] = 0xff, 0xfd};

static uint32_t draw(uint32_t limit)
{
	static uint32_t state = 1;

	state = state * 1664525U + 1013904223U;
	return (state >> 8) % limit;
}

static void *setup(void)
{
	ARRAY_FOR_EACH(noise, i)
	{
		noise[i] = draw(256);
	}
	zassert_ok(psa_crypto_init());
	return NULL;
}

ZTEST_SUITE(psa_aes, NULL, setup, NULL, NULL, NULL);

struct message {
	psa_key_id_t key;
	psa_algorithm_t algorithm;
	size_t nonce_length;
	size_t ad_length;
	/* Of the plaintext. */
	size_t length;
};

static struct message message(psa_algorithm_t algorithm, size_t key_length, size_t length)
{
	psa_key_attributes_t attributes = PSA_KEY_ATTRIBUTES_INIT;
	bool blocks = algorithm == PSA_ALG_ECB_NO_PADDING || algorithm == PSA_ALG_CBC_NO_PADDING;
	struct message made = {
		.algorithm = algorithm,
		.nonce_length = PSA_ALG_IS_AEAD(algorithm)
					? 7 + draw(7)
					: PSA_CIPHER_IV_LENGTH(PSA_KEY_TYPE_AES, algorithm),
		.ad_length = draw(40),
		.length = blocks ? ROUND_DOWN(length, 16) : length,
	};

	psa_set_key_type(&attributes, PSA_KEY_TYPE_AES);
	psa_set_key_algorithm(&attributes, algorithm);
	psa_set_key_usage_flags(&attributes, PSA_KEY_USAGE_ENCRYPT | PSA_KEY_USAGE_DECRYPT);
	zassert_ok(psa_import_key(&attributes, noise + draw(100), key_length, &made.key));
	return made;
}

/* Runs `length` bytes through the multi-part calls, in pieces of up to `most`, or else in one. */
static size_t in_pieces(const struct message *m, bool encrypt, const uint8_t *in, size_t length,
			uint8_t *out, size_t most)
{
	psa_cipher_operation_t cipher = PSA_CIPHER_OPERATION_INIT;
	psa_aead_operation_t aead = PSA_AEAD_OPERATION_INIT;
	bool tagged = PSA_ALG_IS_AEAD(m->algorithm);
	size_t tag_length = PSA_AEAD_TAG_LENGTH(PSA_KEY_TYPE_AES, 128, m->algorithm);
	size_t text = tagged ? m->length : length;
	size_t room = length + 32;
	size_t total = 0;
	size_t size;

	if (tagged) {
		zassert_ok((encrypt ? psa_aead_encrypt_setup
				    : psa_aead_decrypt_setup)(&aead, m->key, m->algorithm));
		zassert_ok(psa_aead_set_lengths(&aead, m->ad_length, text));
		zassert_ok(psa_aead_set_nonce(&aead, iv, m->nonce_length));
		zassert_ok(psa_aead_update_ad(&aead, noise, m->ad_length));
	} else {
		zassert_ok((encrypt ? psa_cipher_encrypt_setup
				    : psa_cipher_decrypt_setup)(&cipher, m->key, m->algorithm));
		zassert_ok(m->nonce_length > 0 ? psa_cipher_set_iv(&cipher, iv, m->nonce_length)
					       : 0);
	}
	for (size_t done = 0, piece; done < text; done += piece, total += size) {
		piece = most > 0 ? draw(most + 1) : text;
		piece = MIN(piece, text - done);
		zassert_ok(tagged ? psa_aead_update(&aead, in + done, piece, out + total,
						    room - total, &size)
				  : psa_cipher_update(&cipher, in + done, piece, out + total,
						      room - total, &size));
	}
	if (!tagged) {
		zassert_ok(psa_cipher_finish(&cipher, out + total, room - total, &size));
	} else if (encrypt) {
		zassert_ok(psa_aead_finish(&aead, NULL, 0, &size, out + total, tag_length,
					   &tag_length));
		size = tag_length;
	} else {
		zassert_ok(psa_aead_verify(&aead, NULL, 0, &size, in + text, tag_length));
	}
	return total + size;
}

static size_t in_software(const struct message *m, const uint8_t *plain)
{
	zassert_ok(fulmine_crypto_lock(ENGINE));

	size_t length = in_pieces(m, true, plain, m->length, expected, 16);

	fulmine_crypto_unlock(ENGINE);
	return length;
}

static psa_status_t open_whole(const struct message *m, const uint8_t *in, size_t length,
			       uint8_t *out, size_t *size)
{
	return psa_aead_decrypt(m->key, m->algorithm, iv, m->nonce_length, noise, m->ad_length, in,
				length, out, m->length, size);
}

static void check_whole_aead(const struct message *m, const uint8_t *plain, size_t length,
			     uint8_t *out)
{
	const uint8_t *in = draw(2) ? plain : memcpy(out, plain, m->length);
	size_t size;

	out[length] = GUARD;
	zassert_ok(psa_aead_encrypt(m->key, m->algorithm, iv, m->nonce_length, noise, m->ad_length,
				    in, m->length, out, length, &size));
	zassert_equal(size, length);
	zassert_mem_equal(out, expected, length);
	zassert_equal(out[length], GUARD);

	zassert_ok(open_whole(m, draw(2) ? out : expected, length, out, &size));
	zassert_equal(size, m->length);
	zassert_mem_equal(out, plain, size);

	expected[draw(length)] ^= 1;
	zassert_equal(open_whole(m, expected, length, out, &size), PSA_ERROR_INVALID_SIGNATURE);
	for (size_t i = 0; i < m->length; i++) {
		zassert_equal(out[i], 0, "forged plaintext was released");
	}
}

/* These calls choose the IV, so each direction is tried against the other in software. */
static void check_whole_cipher(const struct message *m, const uint8_t *plain, uint8_t *out)
{
	for (int software_opens = 0; software_opens < 2; software_opens++) {
		size_t size;

		zassert_ok(software_opens ? 0 : fulmine_crypto_lock(ENGINE));
		zassert_ok(psa_cipher_encrypt(m->key, m->algorithm, plain, m->length, expected,
					      ROOM, &size));
		fulmine_crypto_unlock(ENGINE);
		zassert_ok(software_opens ? fulmine_crypto_lock(ENGINE) : 0);
		zassert_ok(
			psa_cipher_decrypt(m->key, m->algorithm, expected, size, out, size, &size));
		fulmine_crypto_unlock(ENGINE);
		zassert_equal(size, m->length);
		zassert_mem_equal(out, plain, size);
	}
}

static void check(psa_algorithm_t algorithm, size_t key_length, size_t text_length)
{
	struct message m = message(algorithm, key_length, text_length);
	const uint8_t *plain = noise + draw(4);
	uint8_t *out = result + draw(4);
	size_t length = in_software(&m, plain);
	size_t most = draw(3) * 50;

	zassert_equal(in_pieces(&m, true, plain, m.length, out, most), length);
	zassert_mem_equal(out, expected, length, "%#x, %zu bytes", algorithm, m.length);
	zassert_equal(in_pieces(&m, false, expected, length, out, most), m.length);
	zassert_mem_equal(out, plain, m.length, "%#x, %zu bytes", algorithm, m.length);
	if (PSA_ALG_IS_AEAD(algorithm)) {
		check_whole_aead(&m, plain, length, out);
	} else {
		check_whole_cipher(&m, plain, out);
	}
	zassert_ok(psa_destroy_key(m.key));
}

ZTEST(psa_aes, test_any_length_in_any_pieces)
{
	ARRAY_FOR_EACH(algorithms, i)
	{
		for (size_t length = 0; length < 70; length += 1 + length / 16) {
			check(algorithms[i], 16, length);
		}
		for (int round = 0; round < 10; round++) {
			check(algorithms[i], 16, draw(700));
		}
		check(algorithms[i], 16, LONGEST);
		for (int round = 0; round < 4; round++) {
			check(algorithms[i], 24, draw(200));
			check(algorithms[i], 32, draw(200));
		}
	}
}

/* The time is the model's, and so the same on any host. */
static uint32_t time_of(const struct message *m, size_t most, bool locked)
{
	zassert_ok(locked ? fulmine_crypto_lock(ENGINE) : 0);

	uint32_t start = k_cycle_get_32();

	in_pieces(m, true, noise, m->length, result, most);
	fulmine_crypto_unlock(ENGINE);
	return k_cycle_get_32() - start;
}

ZTEST(psa_aes, test_the_engine_does_the_work)
{
	ARRAY_FOR_EACH(algorithms, i)
	{
		struct message m = message(algorithms[i], 16, LONGEST);

		zassert_true(2 * time_of(&m, 0, false) < time_of(&m, 0, true), "%#x", m.algorithm);
		zassert_ok(psa_destroy_key(m.key));
	}
}

ZTEST(psa_aes, test_a_long_key_has_the_fast_ghash)
{
	struct message m = message(PSA_ALG_GCM, 32, LONGEST);

	zassert_true(3 * time_of(&m, 0, false) < time_of(&m, 16, false));
	zassert_ok(psa_destroy_key(m.key));
}

ZTEST(psa_aes, test_modes_without_the_engine)
{
	for (unsigned int mode = FULMINE_POWER_MODE_SW;; mode--) {
		fulmine_power_set_mode(mode);
		check(PSA_ALG_GCM, 16, 300);
		if (mode == FULMINE_POWER_MODE_CRY_CNN_SW) {
			break;
		}
	}
}

static void switch_mode(struct k_timer *timer)
{
	fulmine_power_set_mode(FULMINE_POWER_MODE_SW);
}

ZTEST(psa_aes, test_the_mode_changes_within_a_message)
{
	struct message m = message(PSA_ALG_CCM, 16, LONGEST);
	size_t length = in_software(&m, noise);
	struct k_timer timer;

	k_timer_init(&timer, switch_mode, NULL);
	k_timer_start(&timer, K_USEC(500), K_NO_WAIT);
	in_pieces(&m, true, noise, m.length, result, 0);
	zassert_equal(k_timer_status_get(&timer), 1);
	k_timer_stop(&timer);
	fulmine_power_set_mode(FULMINE_POWER_MODE_CRY_CNN_SW);
	zassert_mem_equal(result, expected, length);
	zassert_ok(psa_destroy_key(m.key));
}

static mbedtls_aes_context aes;

static void encrypt_block(void *unused, unsigned int hart, unsigned int harts)
{
	mbedtls_aes_crypt_ecb(&aes, MBEDTLS_AES_ENCRYPT, noise, result + 16 * hart);
}

static void encrypt_in_isr(const void *unused)
{
	encrypt_block(NULL, 0, 1);
}

ZTEST(psa_aes, test_interrupts_and_other_harts)
{
	mbedtls_aes_init(&aes);
	zassert_ok(mbedtls_aes_setkey_enc(&aes, iv, 128));
	irq_offload(encrypt_in_isr, NULL);
	memcpy(expected, result, 16);
	memset(result, 0, 16 * FULMINE_CLUSTER_HARTS);
	fulmine_cluster_run(encrypt_block, NULL, FULMINE_CLUSTER_HARTS);
	for (size_t hart = 0; hart < FULMINE_CLUSTER_HARTS; hart++) {
		zassert_mem_equal(result + 16 * hart, expected, 16);
	}
}

ZTEST(psa_aes, test_an_xts_unit_goes_on_after_a_message)
{
	struct cipher_ctx ctx = {
		.key.bit_stream = noise,
		.keylen = 32,
		.flags = CAP_RAW_KEY | CAP_SYNC_OPS | CAP_SEPARATE_IO_BUFS,
	};
	uint8_t whole[32];
	uint8_t halves[32];
	struct cipher_pkt pkt = {noise, sizeof(whole), whole, sizeof(whole)};

	zassert_ok(fulmine_xts_begin_session(ENGINE, &ctx, CRYPTO_CIPHER_OP_ENCRYPT));
	zassert_ok(fulmine_xts_op(&ctx, &pkt, iv));
	pkt = (struct cipher_pkt){noise, 16, halves, 16};
	zassert_ok(fulmine_xts_op(&ctx, &pkt, iv));
	check(PSA_ALG_GCM, 16, 100);
	pkt = (struct cipher_pkt){noise + 16, 16, halves + 16, 16};
	zassert_ok(fulmine_xts_op(&ctx, &pkt, NULL));
	zassert_mem_equal(halves, whole, sizeof(whole));
	zassert_ok(cipher_free_session(ENGINE, &ctx));
}
