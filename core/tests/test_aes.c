/* SPDX-License-Identifier: Apache-2.0 */
/* Every AES path that this processor can run, against OpenSSL. */
#include "kernels/aes_path.h"
#include "seeded.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>
#include <openssl/evp.h>

#define BLOCK FULMINE_AES_BLOCK
/* Past two of the widest batches, so that every size of remainder occurs on every path. */
#define MAX_LENGTH 1600

struct unit {
	uint8_t key[32];
	uint8_t number[BLOCK];
	struct fulmine_aes_key data_key;
	uint8_t tweak[BLOCK];
};

static void openssl(const EVP_CIPHER *cipher, const struct unit *unit, bool decrypt,
		    const uint8_t *in, uint8_t *out, size_t length)
{
	EVP_CIPHER_CTX *context = EVP_CIPHER_CTX_new();
	int written;

	assert_true(EVP_CipherInit_ex(context, cipher, NULL, unit->key, unit->number, !decrypt));
	EVP_CIPHER_CTX_set_padding(context, 0);
	assert_true(EVP_CipherUpdate(context, out, &written, in, (int)length));
	assert_int_equal(written, length);
	EVP_CIPHER_CTX_free(context);
}

static struct unit random_unit(struct seeded *seed, const struct fulmine_aes_path *path)
{
	struct fulmine_aes_key tweak_key;
	struct unit unit;

	seeded_fill(seed, unit.key, sizeof(unit.key));
	seeded_fill(seed, unit.number, sizeof(unit.number));
	fulmine_aes_expand(&unit.data_key, unit.key);
	fulmine_aes_expand(&tweak_key, unit.key + 16);
	path->ecb(&tweak_key, false, unit.number, unit.tweak, 1);
	return unit;
}

static void ecb_equals_openssl_also_in_place(void **state)
{
	const struct fulmine_aes_path *path = *state;
	struct seeded seed = {{1}};
	uint8_t expected[MAX_LENGTH];

	for (size_t length = 0; length <= MAX_LENGTH; length += BLOCK) {
		for (int decrypt = 0; decrypt < 2; decrypt++) {
			const struct unit unit = random_unit(&seed, path);
			uint8_t *in = seeded_alloc(&seed, length);
			uint8_t *out = seeded_alloc(&seed, length);

			openssl(EVP_aes_128_ecb(), &unit, decrypt, in, expected, length);
			path->ecb(&unit.data_key, decrypt, in, out, length / BLOCK);
			assert_memory_equal(out, expected, length);
			path->ecb(&unit.data_key, decrypt, in, in, length / BLOCK);
			assert_memory_equal(in, expected, length);
			free(in);
			free(out);
		}
	}
}

static void xts_equals_openssl_at_every_length_also_in_place(void **state)
{
	const struct fulmine_aes_path *path = *state;
	struct seeded seed = {{2}};
	uint8_t expected[MAX_LENGTH];

	for (size_t length = BLOCK; length <= MAX_LENGTH; length++) {
		for (int decrypt = 0; decrypt < 2; decrypt++) {
			struct unit unit = random_unit(&seed, path);
			struct unit again = unit;
			uint8_t *in = seeded_alloc(&seed, length);
			uint8_t *out = seeded_alloc(&seed, length);

			openssl(EVP_aes_128_xts(), &unit, decrypt, in, expected, length);
			fulmine_xts_on(path, &unit.data_key, decrypt, unit.tweak, in, out, length);
			assert_memory_equal(out, expected, length);
			fulmine_xts_on(path, &unit.data_key, decrypt, again.tweak, in, in, length);
			assert_memory_equal(in, expected, length);
			free(in);
			free(out);
		}
	}
}

static void xts_unit_larger_than_l1_in_tiles_equals_the_whole(void **state)
{
	const struct fulmine_aes_path *path = *state;
	struct seeded seed = {{3}};

	for (unsigned trial = 0; trial < 8; trial++) {
		const bool decrypt = trial % 2;
		const size_t length = seeded_between(&seed, 65537, 100000);
		struct unit unit = random_unit(&seed, path);
		uint8_t *buffer = seeded_alloc(&seed, 1 + length);
		uint8_t *text = buffer + 1; /* misaligned */
		uint8_t *expected = malloc(length);

		openssl(EVP_aes_128_xts(), &unit, decrypt, text, expected, length);
		for (size_t at = 0, tile; at < length; at += tile) {
			tile = BLOCK * seeded_between(&seed, 1, 300);
			if (at + tile + BLOCK > length) {
				tile = length - at;
			}
			fulmine_xts_on(path, &unit.data_key, decrypt, unit.tweak, text + at,
				       text + at, tile);
		}
		assert_memory_equal(text, expected, length);
		free(buffer);
		free(expected);
	}
}

static void xts_leaves_a_short_unit_alone(void **state)
{
	struct seeded seed = {{4}};
	struct unit unit = random_unit(&seed, *state);
	const uint8_t zeros[BLOCK] = {0};
	uint8_t text[BLOCK] = {0};

	for (size_t length = 0; length < BLOCK; length++) {
		fulmine_xts_on(*state, &unit.data_key, false, unit.tweak, text, text, length);
		assert_memory_equal(text, zeros, BLOCK);
	}
}

static void ten_single_rounds_make_the_cipher(void **state)
{
	const struct fulmine_aes_path *path = *state;
	struct seeded seed = {{5}};
	uint8_t text[37 * BLOCK];
	uint8_t expected[sizeof(text)];

	for (int decrypt = 0; decrypt < 2; decrypt++) {
		struct unit unit = random_unit(&seed, path);
		uint8_t(*keys)[BLOCK] = decrypt ? unit.data_key.decrypt : unit.data_key.encrypt;

		seeded_fill(&seed, text, sizeof(text));
		openssl(EVP_aes_128_ecb(), &unit, decrypt, text, expected, sizeof(text));
		for (size_t i = 0; i < sizeof(text); i++) {
			text[i] ^= keys[0][i % BLOCK];
		}
		for (unsigned round = 1; round <= FULMINE_AES_ROUNDS; round++) {
			path->round(keys[round], decrypt, round == FULMINE_AES_ROUNDS, text, text,
				    sizeof(text) / BLOCK);
		}
		assert_memory_equal(text, expected, sizeof(text));
	}
}

int main(void)
{
	int failures = 0;

	for (unsigned rank = 0; fulmine_aes_path(rank) != NULL; rank++) {
		void *path = (void *)fulmine_aes_path(rank);
		const struct CMUnitTest tests[] = {
			cmocka_unit_test_prestate(ecb_equals_openssl_also_in_place, path),
			cmocka_unit_test_prestate(xts_equals_openssl_at_every_length_also_in_place,
						  path),
			cmocka_unit_test_prestate(xts_unit_larger_than_l1_in_tiles_equals_the_whole,
						  path),
			cmocka_unit_test_prestate(xts_leaves_a_short_unit_alone, path),
			cmocka_unit_test_prestate(ten_single_rounds_make_the_cipher, path),
		};

		print_message("Path: %s\n", fulmine_aes_path(rank)->name);
		failures += cmocka_run_group_tests(tests, NULL, NULL);
	}
	return failures;
}
