/* SPDX-License-Identifier: Apache-2.0 */

#include <zephyr/kernel.h>

#include <fulmine/drivers/crypto.h>
#include <fulmine/drivers/facv.h>
#include <fulmine/region.h>

static const struct device *const facv = DEVICE_DT_GET(DT_NODELABEL(facv));

/* FIPS 197, C.3, and zeros after its block. */
static const uint8_t key[32] __aligned(4) = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10,
					     11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21,
					     22, 23, 24, 25, 26, 27, 28, 29, 30, 31};
static uint8_t plain[1024] __aligned(4) = {0x00, 0x11, 0x22, 0x33, 0x44, 0x55, 0x66, 0x77,
					   0x88, 0x99, 0xaa, 0xbb, 0xcc, 0xdd, 0xee, 0xff};
static uint8_t sealed[sizeof(plain)] __aligned(4);

static int encrypt(struct cipher_ctx *session, const char *design)
{
	struct cipher_pkt packet = {
		.in_buf = plain,
		.in_len = sizeof(plain),
		.out_buf = sealed,
		.out_buf_max = sizeof(sealed),
	};
	char first_block[33];
	int error;

	FULMINE_REGION(design) {
		error = fulmine_ecb_bulk_op(session, &packet);
	}
	bin2hex(sealed, 16, first_block, sizeof(first_block));
	printk("%-12s %s\n", design, first_block);
	return error;
}

int main(void)
{
	struct cipher_ctx session = {
		.key.bit_stream = key,
		.keylen = sizeof(key),
		.flags = CAP_RAW_KEY | CAP_SEPARATE_IO_BUFS | CAP_SYNC_OPS,
	};

	return cipher_begin_session(facv, &session, CRYPTO_CIPHER_ALGO_AES, CRYPTO_CIPHER_MODE_ECB,
				    CRYPTO_CIPHER_OP_ENCRYPT) ||
	       encrypt(&session, "devicetree") ||
	       fulmine_facv_select(facv, FULMINE_FACV_ROCC_MEM, FULMINE_FACV_ROLLED) ||
	       encrypt(&session, "rocc-mem") ||
	       fulmine_facv_select(facv, FULMINE_FACV_MMIO, FULMINE_FACV_ROLLED) ||
	       encrypt(&session, "mmio") || cipher_free_session(facv, &session);
}
