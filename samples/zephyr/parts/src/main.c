/* SPDX-License-Identifier: Apache-2.0 */

/* HWCRYPT and HWCE on a board that has nothing else of Fulmine. */

#include <zephyr/kernel.h>
#include <zephyr/sys/byteorder.h>

#include <fulmine/drivers/crypto.h>
#include <fulmine/drivers/nn.h>

#define BLOCK  16
#define WIDTH  8
#define FILTER 3

static const struct device *const crypto = DEVICE_DT_GET(DT_CHOSEN(zephyr_crypto));
static const struct device *const nn = DEVICE_DT_GET(DT_CHOSEN(fulmine_nn));

/* So long that the driver sleeps until the interrupt. */
static uint8_t sector[16384] = {[0 ... 16383] = 0x44};

static int encrypt(void)
{
	static const uint8_t key[32] = {[0 ... 15] = 0x11, [16 ... 31] = 0x22};
	struct cipher_ctx ctx = {
		.key.bit_stream = key,
		.keylen = sizeof(key),
		.flags = CAP_RAW_KEY | CAP_INPLACE_OPS | CAP_SYNC_OPS,
	};
	struct cipher_pkt pkt = {.in_buf = sector, .in_len = sizeof(sector)};
	uint8_t tweak[FULMINE_XTS_TWEAK_SIZE] = {0};
	char first[2 * BLOCK + 1], last[2 * BLOCK + 1];
	int error = fulmine_xts_begin_session(crypto, &ctx, CRYPTO_CIPHER_OP_ENCRYPT);

	if (error != 0) {
		return error;
	}
	sys_put_le64(0x3333333333, tweak);
	error = fulmine_xts_op(&ctx, &pkt, tweak);
	cipher_free_session(crypto, &ctx);
	if (error == 0) {
		bin2hex(sector, BLOCK, first, sizeof(first));
		bin2hex(sector + sizeof(sector) - BLOCK, BLOCK, last, sizeof(last));
		printk("XTS: %s to %s\n", first, last);
	}
	return error;
}

static int find_edges(void)
{
	/* Weights of 16 bits need no packing. */
	static const int16_t sobel[FILTER * FILTER] = {-1, 0, 1, -2, 0, 2, -1, 0, 1};
	static const int16_t image[FILTER][WIDTH] = {[0 ... FILTER - 1] = {[3 ... 5] = 100}};
	int16_t edges[WIDTH - FILTER + 1];
	const struct fulmine_convolution layer = {
		.x = &image[0][0],
		.inputs = 1,
		.height = FILTER,
		.width = WIDTH,
		.weights = (const uint16_t *)sobel,
		.size = FILTER,
		.weight_bits = 16,
		.y = edges,
		.outputs = 1,
	};
	int error = fulmine_nn_convolve(nn, &layer);

	if (error == 0) {
		printk("Edges:");
		ARRAY_FOR_EACH(edges, i)
		{
			printk(" %d", edges[i]);
		}
		printk("\n");
	}
	return error;
}

int main(void)
{
	int error = encrypt();

	if (error == 0) {
		error = find_edges();
	}
	if (error != 0) {
		printk("An engine failed: %d\n", error);
	}
	return 0;
}
