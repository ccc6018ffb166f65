/* SPDX-License-Identifier: Apache-2.0 */

#include "loan.h"

#define ENGINE DEVICE_DT_GET_ONE(fulmine_hwcrypt)

int crypto_fulmine_mbedtls_ecb(void *aes, bool encrypt, const uint8_t *in, uint8_t *out,
			       size_t length)
{
	int mode = encrypt ? MBEDTLS_AES_ENCRYPT : MBEDTLS_AES_DECRYPT;

	for (size_t at = 0; at < length; at += BLOCK_SIZE) {
		__real_mbedtls_aes_crypt_ecb(aes, mode, in + at, out + at);
	}
	return 0;
}

/* Another thread may change the operating mode at any time, and the engine then refuses. */
static int ecb(void *aes, bool encrypt, const uint8_t *in, uint8_t *out, size_t length)
{
	return crypto_fulmine_hwcrypt_run_batch(ENGINE, encrypt, length) == 0
		       ? 0
		       : crypto_fulmine_mbedtls_ecb(aes, encrypt, in, out, length);
}

bool fulmine_loan_begin(struct fulmine_block_cipher *cipher, mbedtls_aes_context *aes, bool encrypt)
{
	/* The key itself is the first round key, which decryption uses last. */
	const uint32_t *key = aes->buf + aes->rk_offset + (encrypt ? 0 : 4 * AES_128_ROUNDS);

	*cipher = (struct fulmine_block_cipher){
		.ecb = ecb,
		.key = aes,
		.batch = crypto_fulmine_hwcrypt_borrow(ENGINE, (const uint8_t *)key),
		.batch_size = FULMINE_MODES_BATCH,
	};
	return cipher->batch != NULL;
}

void fulmine_loan_end(void)
{
	crypto_fulmine_hwcrypt_return(ENGINE);
}
