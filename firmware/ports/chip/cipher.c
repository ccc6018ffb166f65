/* SPDX-License-Identifier: Apache-2.0 */
#include <errno.h>

#include <fulmine/aes_engine.h>
#include <fulmine/port/board.h>
#include <fulmine/settings.h>

#include "cipher_device.h"

#define KEY_SIZE 32

static const char *name;
static const struct fulmine_aes_engine *engine;
static struct fulmine_aes_xts unit;
static bool had_last_piece;

int fulmine_cipher_xts_begin(unsigned int key_slot, bool decrypt, const uint8_t tweak[16])
{
	if (name == NULL) {
		name = fulmine_settings_text("cipher", "");
		engine = fulmine_aes_engine(name);
	}
	if (engine == NULL) {
		return fulmine_cipher_device_begin(name, key_slot, decrypt, tweak);
	}

	uint8_t key[KEY_SIZE];
	int error =
		fulmine_board_key(key_slot, key, sizeof(key)) == sizeof(key)
			? fulmine_aes_xts_begin(&unit, engine, key, sizeof(key), !decrypt, tweak)
			: -ENOENT;

	fulmine_modes_wipe(key, sizeof(key));
	had_last_piece = false;
	return error;
}

int fulmine_cipher_xts_update(const void *in, void *out, size_t length)
{
	if (engine == NULL) {
		return fulmine_cipher_device_update(in, out, length);
	}
	if (had_last_piece) {
		return -EINVAL;
	}
	had_last_piece = length % FULMINE_MODES_BLOCK != 0;
	return fulmine_aes_xts_update(&unit, in, out, length);
}

void fulmine_cipher_xts_end(void)
{
	if (engine != NULL) {
		fulmine_aes_xts_end(&unit);
	} else {
		fulmine_cipher_device_end();
	}
}
