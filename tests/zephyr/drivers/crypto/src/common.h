/* SPDX-License-Identifier: Apache-2.0 */

#ifndef TEST_CRYPTO_COMMON_H_
#define TEST_CRYPTO_COMMON_H_

#include <zephyr/ztest.h>

#include <fulmine/drivers/crypto.h>

#define SEPARATE (CAP_RAW_KEY | CAP_SYNC_OPS | CAP_SEPARATE_IO_BUFS)
#define IN_PLACE (CAP_RAW_KEY | CAP_SYNC_OPS | CAP_INPLACE_OPS)
#define ENCRYPT  CRYPTO_CIPHER_OP_ENCRYPT
#define DECRYPT  CRYPTO_CIPHER_OP_DECRYPT
#define GUARD    0xa5

#define ENGINE   DEVICE_DT_GET(DT_NODELABEL(hwcrypt))
#define SOFTWARE DEVICE_DT_GET(DT_NODELABEL(software_crypto))

/* These two, and the options that are enabled. It ends with NULL. */
extern const struct device *const devices[];

/* Runs the next statement with each. */
#define FOR_EACH_DEVICE(dev)                                                                       \
	for (const struct device *const *each_ = devices, *dev; (dev = *each_) != NULL; each_++)

/* Larger than L1, and so than any tile. */
#define BIG_SIZE 70001
extern uint8_t big[2][BIG_SIZE];

/* Sixteen bytes 0x11, sixteen 0x22, and so on. It lies in flash, out of the DMA's reach. */
extern const uint8_t key[64];

/* The same bytes for the same seed. */
void fill(uint8_t *bytes, size_t length, uint32_t seed);

/* Decodes into a buffer, and returns the length. */
size_t unhex(uint8_t *bytes, const char *text);

void assert_hex(const uint8_t *bytes, const char *text);

struct cipher_ctx context(uint16_t flags, uint16_t key_length);

struct cipher_pkt packet(const uint8_t *in, uint8_t *out, int length);

void begin(const struct device *dev, struct cipher_ctx *ctx, enum cipher_mode mode,
	   enum cipher_op op);

#endif /* TEST_CRYPTO_COMMON_H_ */
