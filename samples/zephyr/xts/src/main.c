/* SPDX-License-Identifier: Apache-2.0 */

/* Encrypts a sector in place with XTS-AES-128, and decrypts it again. */

#include <zephyr/kernel.h>
#include <zephyr/sys/byteorder.h>

#include <fulmine/drivers/crypto.h>

static const struct device *const crypto = DEVICE_DT_GET(DT_CHOSEN(zephyr_crypto));

/* The data key, then the tweak key. A real key comes from the key store: see FULMINE_KEY_SLOT(). */
static const uint8_t key[32] = {[0 ... 15] = 0x11, [16 ... 31] = 0x22};

static int transform(enum cipher_op op, uint64_t sector, uint8_t *data, size_t length)
{
	struct cipher_ctx ctx = {
		.key.bit_stream = key,
		.keylen = sizeof(key),
		.flags = CAP_RAW_KEY | CAP_INPLACE_OPS | CAP_SYNC_OPS,
	};
	struct cipher_pkt pkt = {.in_buf = data, .in_len = length};
	uint8_t tweak[FULMINE_XTS_TWEAK_SIZE] = {0};
	int error = fulmine_xts_begin_session(crypto, &ctx, op);

	if (error != 0) {
		return error;
	}
	sys_put_le64(sector, tweak);
	error = fulmine_xts_op(&ctx, &pkt, tweak);
	cipher_free_session(crypto, &ctx);
	return error;
}

int main(void)
{
	char text[] = "Any length from 16 bytes";
	char hex[2 * sizeof(text) + 1];
	int error = transform(CRYPTO_CIPHER_OP_ENCRYPT, 7, (uint8_t *)text, sizeof(text));

	if (error == 0) {
		bin2hex((uint8_t *)text, sizeof(text), hex, sizeof(hex));
		printk("Encrypted: %s\n", hex);
		error = transform(CRYPTO_CIPHER_OP_DECRYPT, 7, (uint8_t *)text, sizeof(text));
	}
	if (error != 0) {
		printk("XTS failed: %d\n", error);
		return 1;
	}
	printk("Decrypted: %s\n", text);
	return 0;
}
