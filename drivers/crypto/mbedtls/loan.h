/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Mbed TLS's AES-128 on HWCRYPT.
 *
 * The linker sends calls of Mbed TLS's modes to the functions in this folder. Each takes what is
 * plainly valid and worth a loan of the engine, and leaves the rest, errors included, to the real
 * function. Mbed TLS's own ways in do not suit: an _ALT hook either sees one block at a time or
 * removes the software that longer keys need, and a PSA driver needs generated files that Zephyr's
 * copy has fixed.
 */

#ifndef FULMINE_DRIVERS_CRYPTO_MBEDTLS_LOAN_H_
#define FULMINE_DRIVERS_CRYPTO_MBEDTLS_LOAN_H_

#define MBEDTLS_ALLOW_PRIVATE_ACCESS

#include <mbedtls/aes.h>
#include <mbedtls/cipher.h>

#include "crypto_fulmine.h"

#if MBEDTLS_VERSION_MAJOR != 3 || MBEDTLS_VERSION_MINOR != 6
#error "CONFIG_FULMINE_MBEDTLS_AES reads the contexts of Mbed TLS 3.6. Turn it off."
#endif

/* Declares the wrapper and the real function with the library's prototype. */
#define WRAPS(function) __typeof__(function) __wrap_##function, __real_##function

WRAPS(mbedtls_aes_crypt_ecb);

#define AES_128_ROUNDS 10

static inline bool is_aes_128(const mbedtls_aes_context *aes)
{
	return aes != NULL && aes->nr == AES_128_ROUNDS;
}

/*
 * Lends the engine with the key of `aes`, which has 128 bits and is set up for the direction
 * given. If this succeeds, `cipher` cannot fail, and fulmine_loan_end() must follow.
 */
bool fulmine_loan_begin(struct fulmine_block_cipher *cipher, mbedtls_aes_context *aes,
			bool encrypt);
void fulmine_loan_end(void);

/* Mbed TLS's own AES as a block cipher's `ecb`, with its context for the key. It cannot fail. */
int crypto_fulmine_mbedtls_ecb(void *aes, bool encrypt, const uint8_t *in, uint8_t *out,
			       size_t length);

/* The context of a cipher that is AES in ECB, or NULL. */
static inline mbedtls_aes_context *aes_in(const mbedtls_cipher_context_t *ctx)
{
	mbedtls_cipher_type_t type = mbedtls_cipher_get_type(ctx);

	return type >= MBEDTLS_CIPHER_AES_128_ECB && type <= MBEDTLS_CIPHER_AES_256_ECB
		       ? ctx->cipher_ctx
		       : NULL;
}

#endif /* FULMINE_DRIVERS_CRYPTO_MBEDTLS_LOAN_H_ */
