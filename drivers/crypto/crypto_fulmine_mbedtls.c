/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Mbed TLS's AES block functions on the engine. Mbed TLS still expands the keys. Its schedule for
 * decryption is that of FIPS 197's equivalent inverse cipher, which the engine's rounds expect.
 */

#include <string.h>

#include <mbedtls/aes.h>
#include <mbedtls/error.h>

#include "crypto_fulmine.h"

#define AES_128_ROUNDS 10

/* One job, in a session that needs no place in the pool. */
static int run(enum crypto_fulmine_op op, bool encrypt, const uint8_t *key, const uint8_t *in,
	       uint8_t *out)
{
	struct crypto_fulmine_session session = {
		.dev = DEVICE_DT_GET_ONE(fulmine_hwcrypt),
		.mode = OP_ECB,
		.encrypt = encrypt,
		.key_length = BLOCK_SIZE,
	};
	struct cipher_pkt pkt;
	struct crypto_fulmine_job job = {
		.session = &session,
		.pkt = &pkt,
		.op = op,
		.in = in,
		.out = out,
		.length = BLOCK_SIZE,
	};

	if (k_is_in_isr() || !device_is_ready(session.dev)) {
		return -EPERM;
	}
	memcpy(session.key, key, BLOCK_SIZE);
	int error = crypto_fulmine_submit(&job);

	crypto_fulmine_unload(&session);
	fulmine_modes_wipe(session.key, BLOCK_SIZE);
	return error;
}

static int crypt(mbedtls_aes_context *ctx, bool encrypt, const uint8_t *in, uint8_t *out)
{
	const uint8_t *schedule =
		(const uint8_t *)(ctx->MBEDTLS_PRIVATE(buf) + ctx->MBEDTLS_PRIVATE(rk_offset));
	int rounds = ctx->MBEDTLS_PRIVATE(nr);
	int error = 0;

	if (rounds == AES_128_ROUNDS) {
		/* The key itself is the first round key, which decryption uses last. */
		error = run(OP_ECB, encrypt, schedule + (encrypt ? 0 : rounds * BLOCK_SIZE), in,
			    out);
	} else {
		for (size_t i = 0; i < BLOCK_SIZE; i++) {
			out[i] = in[i] ^ schedule[i];
		}
		for (int round = 1; round <= rounds && error == 0; round++) {
			error = run(round < rounds ? OP_ROUND : OP_LAST_ROUND, encrypt,
				    schedule + round * BLOCK_SIZE, out, out);
		}
	}
	if (error != 0) {
		fulmine_modes_wipe(out, BLOCK_SIZE);
		return MBEDTLS_ERR_PLATFORM_HW_ACCEL_FAILED;
	}
	return 0;
}

int mbedtls_internal_aes_encrypt(mbedtls_aes_context *ctx, const unsigned char input[16],
				 unsigned char output[16])
{
	return crypt(ctx, true, input, output);
}

int mbedtls_internal_aes_decrypt(mbedtls_aes_context *ctx, const unsigned char input[16],
				 unsigned char output[16])
{
	return crypt(ctx, false, input, output);
}
