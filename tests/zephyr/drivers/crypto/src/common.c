/* SPDX-License-Identifier: Apache-2.0 */

#include "common.h"

#define OPTION(label)                                                                              \
	IF_ENABLED(DT_NODE_HAS_STATUS_OKAY(DT_NODELABEL(label)),                                   \
		   (DEVICE_DT_GET(DT_NODELABEL(label)), ))

const struct device *const devices[] = {ENGINE, SOFTWARE,
					OPTION(facv) OPTION(recryptor) OPTION(hask) NULL};

uint8_t big[2][BIG_SIZE];

const uint8_t key[64] = {
	[0 ... 15] = 0x11,
	[16 ... 31] = 0x22,
	[32 ... 47] = 0x33,
	[48 ... 63] = 0x44,
};

void fill(uint8_t *bytes, size_t length, uint32_t seed)
{
	for (size_t i = 0; i < length; i++) {
		seed = seed * 1664525U + 1013904223U;
		bytes[i] = seed >> 24;
	}
}

size_t unhex(uint8_t *bytes, const char *text)
{
	return hex2bin(text, strlen(text), bytes, strlen(text) / 2);
}

void assert_hex(const uint8_t *bytes, const char *text)
{
	uint8_t expected[64];

	zassert_mem_equal(bytes, expected, unhex(expected, text), "not %s", text);
}

struct cipher_ctx context(uint16_t flags, uint16_t key_length)
{
	return (struct cipher_ctx){.key.bit_stream = key, .keylen = key_length, .flags = flags};
}

struct cipher_pkt packet(const uint8_t *in, uint8_t *out, int length)
{
	return (struct cipher_pkt){
		.in_buf = (uint8_t *)in,
		.in_len = length,
		.out_buf = out,
		.out_buf_max = out != NULL ? length : 0,
	};
}

void begin(const struct device *dev, struct cipher_ctx *ctx, enum cipher_mode mode,
	   enum cipher_op op)
{
	zassert_ok(cipher_begin_session(dev, ctx, CRYPTO_CIPHER_ALGO_AES, mode, op));
}
