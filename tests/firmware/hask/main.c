/* SPDX-License-Identifier: Apache-2.0 */
/* Runs the cases that tests/engines/test_hask_firmware.py writes, and prints each result. */
#include <stdio.h>
#include <string.h>

#include <fulmine/aes_engine.h>
#include <fulmine/hal/hask.h>
#include <fulmine/hal/mmio.h>
#include <fulmine/hash_engine.h>
#include <fulmine/regs/power.h>

/* After enum fulmine_hask_cipher. */
enum {
	AES = FULMINE_HASK_IDEA + 1,
	MD5,
	SHA1,
	AES_AFTER_SLEEP,
};

static const struct test_case {
	int algorithm;
	bool encrypt;
	bool in_place;
	const char *key;
	size_t key_length;
	const char *input;
	size_t length;
} cases[] = {
#include "cases.h"
};

static uint8_t buffer[8192];

static int hash(const struct fulmine_hash_engine *engine, const uint8_t *in, size_t length,
		uint8_t *digest)
{
	struct fulmine_hash state;

	fulmine_hash_start(&state, engine);

	int error = fulmine_hash_update(&state, in, length);

	return error != 0 ? error : fulmine_hash_finish(&state, digest);
}

/* The array loses its program and keys between two blocks. */
static int aes_across_deep_sleep(bool encrypt, const uint8_t *in, uint8_t *out)
{
	int error = fulmine_aes_hask.ecb(NULL, encrypt, in, out, 16);

	fulmine_hal_write(FULMINE_POWER_BASE + FULMINE_POWER_SLEEP, FULMINE_POWER_SLEEP_DEEP);
	fulmine_hal_write(FULMINE_POWER_BASE + FULMINE_POWER_SLEEP, FULMINE_POWER_SLEEP_FLL_ON);
	return error != 0 ? error : fulmine_aes_hask.ecb(NULL, encrypt, in + 16, out + 16, 16);
}

static int run(const struct test_case *each, const uint8_t *in, uint8_t *out, size_t *length)
{
	const uint8_t *key = (const uint8_t *)each->key;

	*length = each->length;
	if (each->algorithm == AES) {
		/* It is left loaded, so whatever comes next has to cope. */
		int error = fulmine_aes_hask.load(key, each->key_length);

		return error != 0
			       ? error
			       : fulmine_aes_hask.ecb(NULL, each->encrypt, in, out, each->length);
	}
	if (each->algorithm == AES_AFTER_SLEEP) {
		int error = fulmine_aes_hask.load(key, each->key_length);

		return error != 0 ? error : aes_across_deep_sleep(each->encrypt, in, out);
	}
	if (each->algorithm == MD5 || each->algorithm == SHA1) {
		const struct fulmine_hash_engine *engine =
			each->algorithm == MD5 ? &fulmine_hask_md5 : &fulmine_hask_sha1;

		*length = fulmine_hash_digest_size(engine->algorithm);
		return hash(engine, in, each->length, out);
	}
	return fulmine_hal_hask_ecb(each->algorithm, key, each->key_length, each->encrypt, in, out,
				    each->length);
}

int main(void)
{
	for (size_t i = 0; i < sizeof(cases) / sizeof(cases[0]); i++) {
		const uint8_t *in = (const uint8_t *)cases[i].input;
		uint8_t *out = buffer + i % 4;
		size_t length;

		if (cases[i].in_place) {
			in = memcpy(out, in, cases[i].length);
		}

		int error = run(&cases[i], in, out, &length);

		printf("%d ", error);
		for (size_t at = 0; at < length && error == 0; at++) {
			printf("%02x", out[at]);
		}
		printf("\n");
	}
	return 0;
}
