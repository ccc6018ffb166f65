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
#define HALF_KEY     16

static struct fulmine_hal_hwcrypt_op unit;
static uint32_t mode_before;

/* A unit on another engine, for which XTS is built from its ECB. */
static struct {
	struct fulmine_block_cipher cipher;
	uint8_t key[2 * HALF_KEY];
	uint8_t mask[FULMINE_MODES_BLOCK];
	bool encrypt;
} other;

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
	if (engine == NULL) {
		return -ENODEV;
	}
	if (fulmine_board_key(key_slot, other.key, sizeof(other.key)) != sizeof(other.key)) {
		return -ENOENT;
	}

	int error = engine->ecb(other.key + HALF_KEY, true, tweak, other.mask, sizeof(other.mask));

	if (error < 0) {
		fulmine_modes_wipe(&other, sizeof(other));
		return error;
	}
	other.cipher = (struct fulmine_block_cipher){engine->ecb, other.key};
	other.encrypt = !decrypt;
	return 0;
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
	if (other.cipher.ecb != NULL) {
		return fulmine_modes_xts(&other.cipher, other.encrypt, other.mask, in, out, length);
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
	if (other.cipher.ecb != NULL) {
		fulmine_modes_wipe(&other, sizeof(other));
		return;
	}
	fulmine_hal_hwcrypt_clear();
	fulmine_hal_power_set_mode(mode_before);
	fulmine_l1_free(unit.staging);
	unit.staging = NULL;
}
