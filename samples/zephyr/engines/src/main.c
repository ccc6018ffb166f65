/* SPDX-License-Identifier: Apache-2.0 */

/* AES-CBC through Zephyr's crypto API, and any hashes, on whichever engine the devicetree chose. */

#include <zephyr/crypto/crypto.h>
#include <zephyr/kernel.h>

#include <fulmine/drivers/hash.h>
#include <fulmine/region.h>

static const struct device *const crypto = DEVICE_DT_GET(DT_CHOSEN(zephyr_crypto));

static void print_hex(const char *label, const uint8_t *bytes, size_t length)
{
	char hex[2 * FULMINE_HASH_MAX_DIGEST_SIZE + 1];

	bin2hex(bytes, length, hex, sizeof(hex));
	printk("%s: %s\n", label, hex);
}

static int transform(enum cipher_op op, uint8_t *data, size_t length)
{
	/* A real key comes from the key store, and a real IV from the entropy device. */
	static const uint8_t key[16] = {[0 ... 15] = 0x11};
	uint8_t iv[16] = {0};
	struct cipher_ctx ctx = {
		.key.bit_stream = key,
		.keylen = sizeof(key),
		.flags = CAP_RAW_KEY | CAP_INPLACE_OPS | CAP_SYNC_OPS | CAP_NO_IV_PREFIX,
	};
	struct cipher_pkt pkt = {.in_buf = data, .in_len = length};
	int error = cipher_begin_session(crypto, &ctx, CRYPTO_CIPHER_ALGO_AES,
					 CRYPTO_CIPHER_MODE_CBC, op);

	if (error == 0) {
		FULMINE_REGION("aes") {
			error = cipher_cbc_op(&ctx, &pkt, iv);
		}
		cipher_free_session(crypto, &ctx);
	}
	return error;
}

static int hash_if_offered(const char *name, enum fulmine_hash_algorithm algorithm)
{
	uint8_t digest[FULMINE_HASH_MAX_DIGEST_SIZE];
	struct hash_ctx ctx = {.flags = CAP_SEPARATE_IO_BUFS | CAP_SYNC_OPS};
	struct hash_pkt pkt = {.in_buf = (uint8_t *)"abc", .in_len = 3, .out_buf = digest};
	int error = fulmine_hash_begin_session(crypto, &ctx, algorithm);

	if (error != 0) {
		return error == -ENOTSUP ? 0 : error;
	}
	FULMINE_REGION(name) {
		error = hash_compute(&ctx, &pkt);
	}
	hash_free_session(crypto, &ctx);
	if (error == 0) {
		print_hex(name, digest, fulmine_hash_digest_size(algorithm));
	}
	return error;
}

static int encrypt_and_decrypt(void)
{
	uint8_t text[32] = "The same app on every engine";
	int error = transform(CRYPTO_CIPHER_OP_ENCRYPT, text, sizeof(text));

	if (error == 0) {
		print_hex("Encrypted", text, sizeof(text));
		error = transform(CRYPTO_CIPHER_OP_DECRYPT, text, sizeof(text));
	}
	if (error == 0) {
		printk("Decrypted: %s\n", text);
	}
	return error;
}

int main(void)
{
	printk("Engine: %s\n", DT_PROP_BY_IDX(DT_CHOSEN(zephyr_crypto), compatible, 0));
	if (encrypt_and_decrypt() != 0 || hash_if_offered("MD5", FULMINE_HASH_MD5) != 0 ||
	    hash_if_offered("SHA-1", FULMINE_HASH_SHA1) != 0 ||
	    hash_if_offered("SHA3-256", FULMINE_HASH_SHA3_256) != 0) {
		printk("The engine failed\n");
		return 1;
	}
	return 0;
}
