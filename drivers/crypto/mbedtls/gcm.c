/* SPDX-License-Identifier: Apache-2.0 */

/* GHASH is most of the cost of Mbed TLS's GCM, so ours serves where AES stays in software too. */

#include <zephyr/sys/byteorder.h>

#include "aead.h"

#include <mbedtls/gcm.h>

#ifdef MBEDTLS_GCM_C
WRAPS(mbedtls_gcm_crypt_and_tag);
WRAPS(mbedtls_gcm_auth_decrypt);
WRAPS(mbedtls_gcm_update);

#define COUNTER_BYTES 4

/* The engine if it can be had for this key, and else software, a block at a time. */
struct any_aes {
	struct fulmine_block_cipher cipher;
	uint8_t block[BLOCK_SIZE] __aligned(4);
};

static void any_aes_begin(struct any_aes *any, mbedtls_aes_context *aes)
{
	if (!is_aes_128(aes) || !fulmine_loan_begin(&any->cipher, aes, true)) {
		any->cipher = (struct fulmine_block_cipher){crypto_fulmine_mbedtls_ecb, aes,
							    any->block, BLOCK_SIZE};
	}
}

static void any_aes_end(const struct any_aes *any)
{
	if (any->cipher.batch != any->block) {
		fulmine_loan_end();
	}
}

static int run_message(mbedtls_aes_context *aes, bool encrypt, const struct fulmine_aead *aead,
		       const uint8_t *in, uint8_t *out, size_t length)
{
	struct any_aes any;

	if (aes == NULL || aead->tag == NULL || crypto_fulmine_overlap(in, out, length)) {
		return DECLINED;
	}
	any_aes_begin(&any, aes);

	int error = fulmine_modes_gcm(&any.cipher, encrypt, aead, in, out, length);

	any_aes_end(&any);
	return error;
}

int __wrap_mbedtls_gcm_crypt_and_tag(mbedtls_gcm_context *ctx, int mode, size_t length,
				     const unsigned char *iv, size_t iv_len,
				     const unsigned char *ad, size_t ad_len,
				     const unsigned char *input, unsigned char *output,
				     size_t tag_len, unsigned char *tag)
{
	if (mode == MBEDTLS_GCM_ENCRYPT &&
	    run_message(AES_OF(ctx), true, AEAD(iv, iv_len, ad, ad_len, tag, tag_len), input,
			output, length) == 0) {
		return 0;
	}
	return __real_mbedtls_gcm_crypt_and_tag(ctx, mode, length, iv, iv_len, ad, ad_len, input,
						output, tag_len, tag);
}

int __wrap_mbedtls_gcm_auth_decrypt(mbedtls_gcm_context *ctx, size_t length,
				    const unsigned char *iv, size_t iv_len, const unsigned char *ad,
				    size_t ad_len, const unsigned char *tag, size_t tag_len,
				    const unsigned char *input, unsigned char *output)
{
	int error = run_message(AES_OF(ctx), false, AEAD(iv, iv_len, ad, ad_len, tag, tag_len),
				input, output, length);

	if (error != DECLINED) {
		return error == 0 ? 0 : MBEDTLS_ERR_GCM_AUTH_FAILED;
	}
	return __real_mbedtls_gcm_auth_decrypt(ctx, length, iv, iv_len, ad, ad_len, tag, tag_len,
					       input, output);
}

static void gcm_blocks(mbedtls_gcm_context *ctx, const uint8_t *in, uint8_t *out, size_t length)
{
	uint8_t hash_key[BLOCK_SIZE] __aligned(4) = {0};
	uint8_t *count = ctx->y + BLOCK_SIZE - COUNTER_BYTES;
	struct any_aes any;

	any_aes_begin(&any, AES_OF(ctx));
	fulmine_modes_ecb(&any.cipher, true, hash_key, hash_key, BLOCK_SIZE);
	if (ctx->mode == MBEDTLS_GCM_DECRYPT) {
		fulmine_modes_ghash(hash_key, ctx->buf, in, length);
	}
	/* Mbed TLS keeps the counter that it used last, and our mode the next. */
	sys_put_be32(sys_get_be32(count) + 1, count);
	fulmine_modes_ctr(&any.cipher, ctx->y, COUNTER_BYTES, in, out, length);
	sys_put_be32(sys_get_be32(count) - 1, count);
	any_aes_end(&any);
	if (ctx->mode == MBEDTLS_GCM_ENCRYPT) {
		fulmine_modes_ghash(hash_key, ctx->buf, out, length);
	}
	fulmine_modes_wipe(hash_key, BLOCK_SIZE);
	ctx->len += length;
}

int __wrap_mbedtls_gcm_update(mbedtls_gcm_context *ctx, const unsigned char *input,
			      size_t input_length, unsigned char *output, size_t output_size,
			      size_t *output_length)
{
	/* SP 800-38D's limit, which Mbed TLS enforces. */
	const uint64_t limit = BIT64(36) - 2 * BLOCK_SIZE;
	struct cut cut = cut_piece(ctx->len, input, output, input_length, output_size);

	if (AES_OF(ctx) == NULL || cut.body == 0 || ctx->len + input_length > limit) {
		return __real_mbedtls_gcm_update(ctx, input, input_length, output, output_size,
						 output_length);
	}

	size_t done = cut.head;
	int error = __real_mbedtls_gcm_update(ctx, input, done, output, done, output_length);

	if (error == 0) {
		gcm_blocks(ctx, input + done, output + done, cut.body);
		done += cut.body;
		error = __real_mbedtls_gcm_update(ctx, input + done, input_length - done,
						  output + done, input_length - done,
						  output_length);
		*output_length = input_length;
	}
	return error;
}
#endif /* MBEDTLS_GCM_C */
