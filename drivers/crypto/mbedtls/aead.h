/* SPDX-License-Identifier: Apache-2.0 */

/*
 * What CCM and GCM share. A whole message goes through our modes. Of a message in pieces, Mbed TLS
 * takes each piece's first block, and so checks the state, and its last bytes. We take the rest.
 */

#ifndef FULMINE_DRIVERS_CRYPTO_MBEDTLS_AEAD_H_
#define FULMINE_DRIVERS_CRYPTO_MBEDTLS_AEAD_H_

#include <errno.h>

#include "loan.h"

/* The AES context under a context of CCM or GCM, or NULL if that has another cipher. */
#ifdef MBEDTLS_BLOCK_CIPHER_C
#define AES_OF(mode)                                                                               \
	((mode)->block_cipher_ctx.id == MBEDTLS_BLOCK_CIPHER_ID_AES                                \
		 ? &(mode)->block_cipher_ctx.ctx.aes                                               \
		 : NULL)
#else
#define AES_OF(mode) aes_in(&(mode)->cipher_ctx)
#endif

/* Mbed TLS has to take the message. Our modes too refuse sizes so, before they write anything. */
#define DECLINED (-EINVAL)

#define AEAD(nonce, nonce_length, ad, ad_length, tag, tag_length)                                  \
	(&(struct fulmine_aead){nonce, nonce_length, ad, ad_length, (uint8_t *)(tag), tag_length})

/* A piece's bytes up to the end of its first block, and the whole blocks after them. */
struct cut {
	size_t head;
	size_t body;
};

/* The body is empty if Mbed TLS has to take the whole piece. */
static inline struct cut cut_piece(size_t done, const uint8_t *in, const uint8_t *out,
				   size_t length, size_t room)
{
	size_t head = BLOCK_SIZE - done % BLOCK_SIZE;

	if (length < head || room < length || crypto_fulmine_overlap(in, out, length)) {
		return (struct cut){0};
	}
	return (struct cut){head, ROUND_DOWN(length - head, BLOCK_SIZE)};
}

#endif /* FULMINE_DRIVERS_CRYPTO_MBEDTLS_AEAD_H_ */
