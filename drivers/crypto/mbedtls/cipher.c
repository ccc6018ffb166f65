/* SPDX-License-Identifier: Apache-2.0 */

/* ECB, CBC and CTR. */

#include <string.h>

#include "loan.h"

#ifdef MBEDTLS_PSA_CRYPTO_C
#include <psa_crypto_cipher.h>
#endif

static bool is_direction(int mode)
{
	return mode == MBEDTLS_AES_ENCRYPT || mode == MBEDTLS_AES_DECRYPT;
}

static bool run_ecb(mbedtls_aes_context *aes, bool encrypt, const uint8_t *in, uint8_t *out,
		    size_t length)
{
	struct fulmine_block_cipher cipher;

	if (!fulmine_loan_begin(&cipher, aes, encrypt)) {
		return false;
	}
	fulmine_modes_ecb(&cipher, encrypt, in, out, length);
	fulmine_loan_end();
	return true;
}

/* Apart, or a longer key would pay for its stack frame at every block. */
static __noinline int run_block(mbedtls_aes_context *ctx, int mode, const uint8_t *in, uint8_t *out)
{
	if (is_direction(mode) && run_ecb(ctx, mode == MBEDTLS_AES_ENCRYPT, in, out, BLOCK_SIZE)) {
		return 0;
	}
	return __real_mbedtls_aes_crypt_ecb(ctx, mode, in, out);
}

/* Single blocks, as of CMAC, of CTR-DRBG, and at the edges of CCM and GCM. */
int __wrap_mbedtls_aes_crypt_ecb(mbedtls_aes_context *ctx, int mode, const unsigned char input[16],
				 unsigned char output[16])
{
	return is_aes_128(ctx) ? run_block(ctx, mode, input, output)
			       : __real_mbedtls_aes_crypt_ecb(ctx, mode, input, output);
}

#ifdef MBEDTLS_CIPHER_MODE_CBC
WRAPS(mbedtls_aes_crypt_cbc);

int __wrap_mbedtls_aes_crypt_cbc(mbedtls_aes_context *ctx, int mode, size_t length,
				 unsigned char iv[16], const unsigned char *input,
				 unsigned char *output)
{
	bool encrypt = mode == MBEDTLS_AES_ENCRYPT;
	struct fulmine_block_cipher cipher;

	if (!is_aes_128(ctx) || !is_direction(mode) || length == 0 || length % BLOCK_SIZE != 0 ||
	    crypto_fulmine_overlap(input, output, length) ||
	    !fulmine_loan_begin(&cipher, ctx, encrypt)) {
		return __real_mbedtls_aes_crypt_cbc(ctx, mode, length, iv, input, output);
	}
	fulmine_modes_cbc(&cipher, encrypt, iv, input, output, length);
	fulmine_loan_end();
	return 0;
}
#endif /* MBEDTLS_CIPHER_MODE_CBC */

#ifdef MBEDTLS_CIPHER_MODE_CTR
WRAPS(mbedtls_aes_crypt_ctr);

int __wrap_mbedtls_aes_crypt_ctr(mbedtls_aes_context *ctx, size_t length, size_t *nc_off,
				 unsigned char nonce_counter[16], unsigned char stream_block[16],
				 const unsigned char *input, unsigned char *output)
{
	struct fulmine_block_cipher cipher;

	if (!is_aes_128(ctx) || length < BLOCK_SIZE || *nc_off >= BLOCK_SIZE ||
	    crypto_fulmine_overlap(input, output, length) ||
	    !fulmine_loan_begin(&cipher, ctx, true)) {
		return __real_mbedtls_aes_crypt_ctr(ctx, length, nc_off, nonce_counter,
						    stream_block, input, output);
	}

	/* What the last call left of its block of key stream, whole blocks, and a new block. */
	size_t head = (BLOCK_SIZE - *nc_off) % BLOCK_SIZE;
	size_t tail = (length - head) % BLOCK_SIZE;
	size_t end = length - tail;

	for (size_t i = 0; i < head; i++) {
		output[i] = input[i] ^ stream_block[*nc_off + i];
	}
	fulmine_modes_ctr(&cipher, nonce_counter, BLOCK_SIZE, input + head, output + head,
			  end - head);
	if (tail > 0) {
		memset(stream_block, 0, BLOCK_SIZE);
		fulmine_modes_ctr(&cipher, nonce_counter, BLOCK_SIZE, stream_block, stream_block,
				  BLOCK_SIZE);
	}
	fulmine_loan_end();
	for (size_t i = 0; i < tail; i++) {
		output[end + i] = input[end + i] ^ stream_block[i];
	}
	*nc_off = tail;
	return 0;
}
#endif /* MBEDTLS_CIPHER_MODE_CTR */

/* Below these three, PSA has cut ECB into single blocks. */
#if defined(MBEDTLS_PSA_CRYPTO_C) && defined(MBEDTLS_PSA_BUILTIN_CIPHER)
WRAPS(mbedtls_psa_cipher_update);
WRAPS(mbedtls_psa_cipher_encrypt);
WRAPS(mbedtls_psa_cipher_decrypt);

psa_status_t __wrap_mbedtls_psa_cipher_update(mbedtls_psa_cipher_operation_t *operation,
					      const uint8_t *input, size_t input_length,
					      uint8_t *output, size_t output_size,
					      size_t *output_length)
{
	mbedtls_cipher_context_t *ctx = &operation->ctx.cipher;
	mbedtls_aes_context *aes = operation->alg == PSA_ALG_ECB_NO_PADDING ? aes_in(ctx) : NULL;
	size_t whole = ROUND_DOWN(input_length, BLOCK_SIZE);

	if (!is_aes_128(aes) || ctx->unprocessed_len > 0 || whole == 0 || output_size < whole ||
	    crypto_fulmine_overlap(input, output, input_length) ||
	    !run_ecb(aes, ctx->operation == MBEDTLS_ENCRYPT, input, output, whole)) {
		return __real_mbedtls_psa_cipher_update(operation, input, input_length, output,
							output_size, output_length);
	}
	ctx->unprocessed_len = input_length - whole;
	memcpy(ctx->unprocessed_data, input + whole, ctx->unprocessed_len);
	*output_length = whole;
	return PSA_SUCCESS;
}

static bool is_bulk_ecb(const psa_key_attributes_t *attributes, psa_algorithm_t alg, size_t length)
{
	return alg == PSA_ALG_ECB_NO_PADDING && psa_get_key_type(attributes) == PSA_KEY_TYPE_AES &&
	       psa_get_key_bits(attributes) == 128 && length > BLOCK_SIZE &&
	       length % BLOCK_SIZE == 0;
}

static psa_status_t bulk_ecb(bool encrypt, const psa_key_attributes_t *attributes,
			     const uint8_t *key, size_t key_size, const uint8_t *input,
			     size_t input_length, uint8_t *output, size_t output_size,
			     size_t *output_length)
{
	mbedtls_psa_cipher_operation_t operation = MBEDTLS_PSA_CIPHER_OPERATION_INIT;
	psa_status_t status =
		(encrypt ? mbedtls_psa_cipher_encrypt_setup : mbedtls_psa_cipher_decrypt_setup)(
			&operation, attributes, key, key_size, PSA_ALG_ECB_NO_PADDING);

	if (status == PSA_SUCCESS) {
		status = __wrap_mbedtls_psa_cipher_update(&operation, input, input_length, output,
							  output_size, output_length);
	}
	mbedtls_psa_cipher_abort(&operation);
	return status;
}

psa_status_t __wrap_mbedtls_psa_cipher_encrypt(const psa_key_attributes_t *attributes,
					       const uint8_t *key, size_t key_size,
					       psa_algorithm_t alg, const uint8_t *iv,
					       size_t iv_length, const uint8_t *input,
					       size_t input_length, uint8_t *output,
					       size_t output_size, size_t *output_length)
{
	if (is_bulk_ecb(attributes, alg, input_length)) {
		return bulk_ecb(true, attributes, key, key_size, input, input_length, output,
				output_size, output_length);
	}
	return __real_mbedtls_psa_cipher_encrypt(attributes, key, key_size, alg, iv, iv_length,
						 input, input_length, output, output_size,
						 output_length);
}

psa_status_t __wrap_mbedtls_psa_cipher_decrypt(const psa_key_attributes_t *attributes,
					       const uint8_t *key, size_t key_size,
					       psa_algorithm_t alg, const uint8_t *input,
					       size_t input_length, uint8_t *output,
					       size_t output_size, size_t *output_length)
{
	if (is_bulk_ecb(attributes, alg, input_length)) {
		return bulk_ecb(false, attributes, key, key_size, input, input_length, output,
				output_size, output_length);
	}
	return __real_mbedtls_psa_cipher_decrypt(attributes, key, key_size, alg, input,
						 input_length, output, output_size, output_length);
}
#endif /* MBEDTLS_PSA_CRYPTO_C && MBEDTLS_PSA_BUILTIN_CIPHER */
