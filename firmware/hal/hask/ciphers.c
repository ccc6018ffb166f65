/* SPDX-License-Identifier: Apache-2.0 */
#include "ciphers.h"

static int load(enum fulmine_hask_cipher cipher, const uint8_t *key, size_t length, bool encrypt)
{
	switch (cipher) {
	case FULMINE_HASK_BLOWFISH:
		return fulmine_hal_hask_blowfish(key, length, encrypt);
	case FULMINE_HASK_CAST128:
		return fulmine_hal_hask_cast128(key, length, encrypt);
	case FULMINE_HASK_IDEA:
		return fulmine_hal_hask_idea(key, length, encrypt);
	default:
		return -EINVAL;
	}
}

int fulmine_hal_hask_ecb(enum fulmine_hask_cipher cipher, const uint8_t *key, size_t key_length,
			 bool encrypt, const uint8_t *in, uint8_t *out, size_t length)
{
	int error = length % BLOCK_SIZE != 0 ? -EINVAL : load(cipher, key, key_length, encrypt);

	if (error == 0) {
		error = fulmine_hal_hask_run(in, out, length / BLOCK_SIZE);
	}
	fulmine_hal_hask_unload();
	return error;
}
