/* SPDX-License-Identifier: Apache-2.0 */

#include "aead.h"

#include <mbedtls/ccm.h>

#ifdef MBEDTLS_CCM_C
WRAPS(mbedtls_ccm_encrypt_and_tag);
WRAPS(mbedtls_ccm_auth_decrypt);
WRAPS(mbedtls_ccm_update);

/* Mbed TLS refuses this much associated data. */
#define LONG_AD 0xff00

static int run_message(mbedtls_aes_context *aes, bool encrypt, const struct fulmine_aead *aead,
		       const uint8_t *in, uint8_t *out, size_t length)
{
	struct fulmine_block_cipher cipher;

	if (!is_aes_128(aes) || aead->tag == NULL || aead->ad_length >= LONG_AD ||
	    crypto_fulmine_overlap(in, out, length) || !fulmine_loan_begin(&cipher, aes, true)) {
		return DECLINED;
	}

	int error = fulmine_modes_ccm(&cipher, encrypt, aead, in, out, length);

	fulmine_loan_end();
	return error;
}

int __wrap_mbedtls_ccm_encrypt_and_tag(mbedtls_ccm_context *ctx, size_t length,
				       const unsigned char *iv, size_t iv_len,
				       const unsigned char *ad, size_t ad_len,
				       const unsigned char *input, unsigned char *output,
				       unsigned char *tag, size_t tag_len)
{
	if (run_message(AES_OF(ctx), true, AEAD(iv, iv_len, ad, ad_len, tag, tag_len), input,
			output, length) == 0) {
		return 0;
	}
	return __real_mbedtls_ccm_encrypt_and_tag(ctx, length, iv, iv_len, ad, ad_len, input,
						  output, tag, tag_len);
}

int __wrap_mbedtls_ccm_auth_decrypt(mbedtls_ccm_context *ctx, size_t length,
				    const unsigned char *iv, size_t iv_len, const unsigned char *ad,
				    size_t ad_len, const unsigned char *input,
				    unsigned char *output, const unsigned char *tag, size_t tag_len)
{
	int error = run_message(AES_OF(ctx), false, AEAD(iv, iv_len, ad, ad_len, tag, tag_len),
				input, output, length);

	if (error != DECLINED) {
		return error == 0 ? 0 : MBEDTLS_ERR_CCM_AUTH_FAILED;
	}
	return __real_mbedtls_ccm_auth_decrypt(ctx, length, iv, iv_len, ad, ad_len, input, output,
					       tag, tag_len);
}

/* Returns how many bytes it took: all or none. */
static size_t ccm_blocks(mbedtls_ccm_context *ctx, const uint8_t *in, uint8_t *out, size_t length)
{
	bool encrypt = ctx->mode == MBEDTLS_CCM_ENCRYPT || ctx->mode == MBEDTLS_CCM_STAR_ENCRYPT;
	struct fulmine_block_cipher cipher;

	if (!fulmine_loan_begin(&cipher, AES_OF(ctx), true)) {
		return 0;
	}
	if (encrypt && ctx->tag_len > 0) {
		fulmine_modes_cbc_mac(&cipher, ctx->y, in, length);
	}
	fulmine_modes_ctr(&cipher, ctx->ctr, ctx->q, in, out, length);
	if (!encrypt && ctx->tag_len > 0) {
		fulmine_modes_cbc_mac(&cipher, ctx->y, out, length);
	}
	fulmine_loan_end();
	ctx->processed += length;
	return length;
}

int __wrap_mbedtls_ccm_update(mbedtls_ccm_context *ctx, const unsigned char *input,
			      size_t input_len, unsigned char *output, size_t output_size,
			      size_t *output_len)
{
	struct cut cut = cut_piece(ctx->processed, input, output, input_len, output_size);
	/* Without a tag, CCM* states no length, and only our counter limits it. */
	size_t limit = ctx->tag_len > 0 ? ctx->plaintext_len : UINT16_MAX * BLOCK_SIZE;

	if (!is_aes_128(AES_OF(ctx)) || cut.body == 0 || ctx->q == 0 ||
	    (uint64_t)ctx->processed + input_len > limit) {
		return __real_mbedtls_ccm_update(ctx, input, input_len, output, output_size,
						 output_len);
	}

	size_t done = cut.head;
	int error = __real_mbedtls_ccm_update(ctx, input, done, output, done, output_len);

	if (error == 0) {
		done += ccm_blocks(ctx, input + done, output + done, cut.body);
		error = __real_mbedtls_ccm_update(ctx, input + done, input_len - done,
						  output + done, input_len - done, output_len);
		*output_len = input_len;
	}
	return error;
}
#endif /* MBEDTLS_CCM_C */
