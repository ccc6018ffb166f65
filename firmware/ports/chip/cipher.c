/* SPDX-License-Identifier: Apache-2.0 */
#include <fulmine/port/cipher.h>

#include <errno.h>

#include <fulmine/hal/hwcrypt.h>
#include <fulmine/l1.h>

#define LARGEST_TILE 4096

static struct fulmine_hal_hwcrypt_op unit;

int fulmine_cipher_xts_begin(unsigned int key_slot, bool decrypt, const uint8_t tweak[16])
{
	size_t room = fulmine_l1_available();

	if (room < FULMINE_HAL_HWCRYPT_MIN_STAGING) {
		return -ENOMEM;
	}

	int error = fulmine_hal_hwcrypt_key_slot(key_slot);

	if (error < 0) {
		return error;
	}
	fulmine_hal_hwcrypt_iv(tweak);
	unit.config = FULMINE_HWCRYPT_OP_XTS | (decrypt ? FULMINE_HWCRYPT_CONFIG_DECRYPT : 0);
	unit.staging_size = room < LARGEST_TILE ? room : LARGEST_TILE;
	unit.staging = fulmine_l1_alloc(unit.staging_size);
	return 0;
}

int fulmine_cipher_xts_update(const void *in, void *out, size_t length)
{
	unit.in = in;
	unit.out = out;
	unit.length = length;

	int error = fulmine_hal_hwcrypt_run(&unit);

	unit.config |= FULMINE_HWCRYPT_CONFIG_RESUME;
	return error;
}

void fulmine_cipher_xts_end(void)
{
	fulmine_hal_hwcrypt_clear();
	fulmine_l1_free(unit.staging);
	unit.staging = NULL;
}
