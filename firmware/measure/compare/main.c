/* SPDX-License-Identifier: Apache-2.0 */
/*
 * AES-128 on each engine, from loading the key to wiping it, over a message in L2. The settings
 * `engines` and `sizes` are lists. Each pair is a region, and prints its name and its result's CRC.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <fulmine/aes_engine.h>
#include <fulmine/digest.h>
#include <fulmine/hal/hwcrypt.h>
#include <fulmine/hal/ledger.h>
#include <fulmine/l1.h>
#include <fulmine/settings.h>

#include "../conditions.h"

#define LARGEST  (128 * 1024)
#define WARM_UP  256
#define STAGING  4096
#define KEY_SIZE 16

/* The keys, the IV and the message are all the bytes 0, 1, 2 and so on, modulo a prime. */
#define PERIOD 251

/* The setting `mode`, in the order of fulmine.measure.compare.Mode. */
enum mode {
	ECB,
	CBC,
	CTR,
	XTS
};

static _Alignas(4) uint8_t message[LARGEST + WARM_UP];
static _Alignas(4) uint8_t counting[2 * KEY_SIZE];
static void *staging;

static int hwcrypt_run(uint32_t config, const uint8_t *in, uint8_t *out, size_t length)
{
	return fulmine_hal_hwcrypt_run(&(struct fulmine_hal_hwcrypt_op){
		.config = config,
		.in = in,
		.out = out,
		.length = length,
		.staging = staging,
		.staging_size = STAGING,
	});
}

static int hwcrypt_load(const uint8_t *key, size_t length)
{
	fulmine_hal_hwcrypt_key(key, length);
	return 0;
}

static int hwcrypt_ecb(void *unused, bool encrypt, const uint8_t *in, uint8_t *out, size_t length)
{
	(void)unused;
	return hwcrypt_run(FULMINE_HWCRYPT_OP_ECB | (encrypt ? 0 : FULMINE_HWCRYPT_CONFIG_DECRYPT),
			   in, out, length);
}

static const struct fulmine_aes_engine hwcrypt = {"hwcrypt", hwcrypt_load, hwcrypt_ecb,
						  fulmine_hal_hwcrypt_clear};

/* Only HWCRYPT has XTS of its own. */
static int encrypt_xts(const struct fulmine_aes_engine *engine, uint8_t *text, size_t length)
{
	if (engine != &hwcrypt) {
		return fulmine_aes_xts(engine, counting, sizeof(counting), true, counting, text,
				       text, length);
	}
	fulmine_hal_hwcrypt_key(counting, sizeof(counting));
	fulmine_hal_hwcrypt_iv(counting);

	int error = hwcrypt_run(FULMINE_HWCRYPT_OP_XTS, text, text, length);

	fulmine_hal_hwcrypt_clear();
	return error;
}

/* Apart, so that ECB does not pay for this frame. */
APART static int encrypt_chained(const struct fulmine_aes_engine *engine, enum mode mode,
				 uint8_t *text, size_t length)
{
	uint8_t batch[FULMINE_MODES_BATCH] __attribute__((aligned(4)));
	uint8_t iv[FULMINE_MODES_BLOCK] __attribute__((aligned(4)));
	const struct fulmine_block_cipher cipher = {engine->ecb, NULL, batch, sizeof(batch)};

	memcpy(iv, counting, sizeof(iv));
	return mode == CBC ? fulmine_modes_cbc(&cipher, true, iv, text, text, length)
			   : fulmine_modes_ctr(&cipher, iv, sizeof(iv), text, text, length);
}

APART static int encrypt(const struct fulmine_aes_engine *engine, enum mode mode, uint8_t *text,
			 size_t length)
{
	if (mode == XTS) {
		return encrypt_xts(engine, text, length);
	}

	int error = engine->load(counting, KEY_SIZE);

	if (error == 0) {
		error = mode == ECB ? engine->ecb(NULL, true, text, text, length)
				    : encrypt_chained(engine, mode, text, length);
	}
	engine->unload();
	return error;
}

static void count(uint8_t *bytes, size_t length)
{
	for (size_t i = 0; i < length; i++) {
		bytes[i] = i % PERIOD;
	}
}

static int measure(const struct fulmine_aes_engine *engine, enum mode mode, size_t length)
{
	char region[32];

	snprintf(region, sizeof(region), "%s %u", engine->name, (unsigned int)length);
	count(message, length);
	/* Warms the cache, on the spare end of the buffer. */
	encrypt(engine, mode, message + LARGEST, length < WARM_UP ? length : WARM_UP);
	fulmine_hal_region_begin(region);

	int error = encrypt(engine, mode, message, length);

	fulmine_hal_region_end();
	printf("%s=%08lx\n", region, (unsigned long)fulmine_crc32(0, message, length));
	return error;
}

static int measure_all(void)
{
	char names[128];

	snprintf(names, sizeof(names), "%s", fulmine_settings_text("engines", ""));
	count(counting, sizeof(counting));
	staging = fulmine_l1_alloc(STAGING);
	for (char *name = strtok(names, " "); name != NULL; name = strtok(NULL, " ")) {
		const struct fulmine_aes_engine *engine =
			strcmp(name, hwcrypt.name) == 0 ? &hwcrypt : fulmine_aes_engine(name);
		char *sizes = (char *)fulmine_settings_text("sizes", "");

		for (size_t length; (length = strtoul(sizes, &sizes, 10)) > 0;) {
			if (engine == NULL || length > LARGEST ||
			    measure(engine, fulmine_settings_number("mode", ECB), length) != 0) {
				printf("%s failed\n", name);
				return 1;
			}
		}
	}
	return 0;
}

MAIN_IN_L1(measure_all)
