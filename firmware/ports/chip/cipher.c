/* SPDX-License-Identifier: Apache-2.0 */
#include <fulmine/port/cipher.h>

#include <errno.h>
#include <string.h>

#include <fulmine/aes_engine.h>
#include <fulmine/hal/hwcrypt.h>
#include <fulmine/hal/power.h>
#include <fulmine/l1.h>
#include <fulmine/port/board.h>
#include <fulmine/settings.h>

#define LARGEST_TILE 4096
#define KEY_SIZE     32

static struct fulmine_hal_hwcrypt_op unit;
static uint32_t mode_before;
static struct fulmine_aes_xts other; /* a unit on any other engine */

static int begin_on_hwcrypt(unsigned int key_slot, bool decrypt, const uint8_t tweak[16])
{
	size_t room = fulmine_l1_available();

	if (room < FULMINE_HAL_HWCRYPT_MIN_STAGING) {
		return -ENOMEM;
	}

	int error = fulmine_hal_hwcrypt_key_slot(key_slot);

	if (error < 0) {
		return error;
	}
	mode_before = fulmine_hal_power_mode();
	fulmine_hal_power_set_mode(FULMINE_POWER_MODE_CRY_CNN_SW);
	fulmine_hal_hwcrypt_iv(tweak);
	unit.config = FULMINE_HWCRYPT_OP_XTS | (decrypt ? FULMINE_HWCRYPT_CONFIG_DECRYPT : 0);
	unit.staging_size = room < LARGEST_TILE ? room : LARGEST_TILE;
	unit.staging = fulmine_l1_alloc(unit.staging_size);
	return 0;
}

static int begin_on(const struct fulmine_aes_engine *engine, unsigned int key_slot, bool decrypt,
		    const uint8_t tweak[16])
{
	uint8_t key[KEY_SIZE];
	int error = -ENOENT;

	if (engine == NULL) {
		return -ENODEV;
	}
	if (fulmine_board_key(key_slot, key, sizeof(key)) == sizeof(key)) {
		error = fulmine_aes_xts_begin(&other, engine, key, sizeof(key), !decrypt, tweak);
	}
	fulmine_modes_wipe(key, sizeof(key));
	return error;
}

int fulmine_cipher_xts_begin(unsigned int key_slot, bool decrypt, const uint8_t tweak[16])
{
	static const char *name;

	if (name == NULL) {
		name = fulmine_settings_text("cipher", "hwcrypt");
	}
	return strcmp(name, "hwcrypt") == 0
		       ? begin_on_hwcrypt(key_slot, decrypt, tweak)
		       : begin_on(fulmine_aes_engine(name), key_slot, decrypt, tweak);
}

int fulmine_cipher_xts_update(const void *in, void *out, size_t length)
{
	if (other.engine != NULL) {
		return fulmine_aes_xts_update(&other, in, out, length);
	}
	unit.in = in;
	unit.out = out;
	unit.length = length;

	int error = fulmine_hal_hwcrypt_run(&unit);

	unit.config |= FULMINE_HWCRYPT_CONFIG_RESUME;
	return error;
}

void fulmine_cipher_xts_end(void)
{
	if (other.engine != NULL) {
		fulmine_aes_xts_end(&other);
		return;
	}
	fulmine_hal_hwcrypt_clear();
	fulmine_hal_power_set_mode(mode_before);
	fulmine_l1_free(unit.staging);
	unit.staging = NULL;
}
