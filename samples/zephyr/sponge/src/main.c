/* SPDX-License-Identifier: Apache-2.0 */

/* Seals a message with the Keccak-f[400] sponge, opens it, and sees a changed one refused. */

#include <zephyr/kernel.h>

#include <fulmine/drivers/crypto.h>

#define TEXT   "Fulmine"
#define LENGTH (sizeof(TEXT) - 1)

static const struct device *const crypto = DEVICE_DT_GET(DT_CHOSEN(zephyr_crypto));

static const uint8_t key[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

/* Every message under one key needs an IV of its own. */
static const uint8_t iv[FULMINE_SPONGE_IV_SIZE] = {16, 17, 18, 19, 20, 21, 22, 23,
						   24, 25, 26, 27, 28, 29, 30, 31};

/* The ciphertext, then the tag. */
static uint8_t sealed[LENGTH + FULMINE_SPONGE_TAG_SIZE];

static int transform(enum cipher_op op, void *in, void *out)
{
	static uint8_t header[] = {'h', 'e', 'a', 'd', 'e', 'r'};
	const struct fulmine_sponge_params params = {.rate_bits = 128, .rounds = 20};
	struct cipher_ctx ctx = {
		.key.bit_stream = key,
		.keylen = sizeof(key),
		.flags = CAP_RAW_KEY | CAP_SEPARATE_IO_BUFS | CAP_SYNC_OPS,
	};
	struct cipher_pkt pkt = {
		.in_buf = in, .in_len = LENGTH, .out_buf = out, .out_buf_max = LENGTH};
	struct cipher_aead_pkt aead = {
		.pkt = &pkt,
		.ad = header,
		.ad_len = sizeof(header),
		.tag = sealed + LENGTH,
	};
	int error = fulmine_sponge_begin_session(crypto, &ctx, &params, op);

	if (error == 0) {
		error = fulmine_sponge_aead_op(&ctx, &aead, iv);
		cipher_free_session(crypto, &ctx);
	}
	return error;
}

int main(void)
{
	char hex[2 * sizeof(sealed) + 1];
	char opened[sizeof(TEXT)] = "";
	int error = transform(CRYPTO_CIPHER_OP_ENCRYPT, TEXT, sealed);

	if (error == 0) {
		error = transform(CRYPTO_CIPHER_OP_DECRYPT, sealed, opened);
	}
	if (error != 0) {
		printk("The sponge failed: %d\n", error);
		return 1;
	}
	bin2hex(sealed, sizeof(sealed), hex, sizeof(hex));
	printk("Sealed: %s\n", hex);
	printk("Opened: %s\n", opened);

	sealed[0] ^= 1;
	error = transform(CRYPTO_CIPHER_OP_DECRYPT, sealed, opened);
	printk("With one bit changed: %s\n", error == -EFAULT ? "refused" : "accepted");
	return 0;
}
