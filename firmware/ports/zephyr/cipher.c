/* SPDX-License-Identifier: Apache-2.0 */

#include <string.h>

#include <fulmine/drivers/crypto.h>
#include <fulmine/port/cipher.h>

static const struct device *const crypto = DEVICE_DT_GET_ONE(fulmine_hwcrypt);

/* The device's lock guards these, from begin to end. */
static struct cipher_ctx session;
static uint8_t unit_tweak[FULMINE_XTS_TWEAK_SIZE];
static bool first_piece;

int fulmine_cipher_xts_begin(unsigned int key_slot, bool decrypt, const uint8_t tweak[16])
{
	fulmine_crypto_lock(crypto);
	session = (struct cipher_ctx){
		.key.handle = FULMINE_KEY_SLOT(key_slot),
		.keylen = 32,
		.flags = CAP_OPAQUE_KEY_HNDL | CAP_SEPARATE_IO_BUFS | CAP_SYNC_OPS,
	};
	int error = fulmine_xts_begin_session(
		crypto, &session, decrypt ? CRYPTO_CIPHER_OP_DECRYPT : CRYPTO_CIPHER_OP_ENCRYPT);

	if (error != 0) {
		fulmine_crypto_unlock(crypto);
		return error;
	}
	memcpy(unit_tweak, tweak, sizeof(unit_tweak));
	first_piece = true;
	return 0;
}

int fulmine_cipher_xts_update(const void *in, void *out, size_t length)
{
	struct cipher_pkt piece = {
		.in_buf = (uint8_t *)in,
		.in_len = length,
		.out_buf = out,
		.out_buf_max = length,
	};
	int error = fulmine_xts_op(&session, &piece, first_piece ? unit_tweak : NULL);

	first_piece = false;
	return error;
}

void fulmine_cipher_xts_end(void)
{
	cipher_free_session(crypto, &session);
	fulmine_crypto_unlock(crypto);
}
