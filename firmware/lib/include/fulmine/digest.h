/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * @brief SHA-256, HMAC and CRC-32 in software: the chip has no engine for them.
 *
 * Both ports use these rather than their TLS library's, so a frame's tag costs the same on each.
 */

#ifndef FULMINE_DIGEST_H_
#define FULMINE_DIGEST_H_

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define FULMINE_SHA256_BYTES       32
#define FULMINE_SHA256_BLOCK_BYTES 64

struct fulmine_sha256 {
	uint32_t state[8];
	uint64_t length;
	uint8_t block[FULMINE_SHA256_BLOCK_BYTES];
};

void fulmine_sha256_start(struct fulmine_sha256 *hash);
void fulmine_sha256_update(struct fulmine_sha256 *hash, const void *data, size_t length);
void fulmine_sha256_finish(struct fulmine_sha256 *hash, uint8_t digest[FULMINE_SHA256_BYTES]);

/** HMAC-SHA-256. A copy of a started context spares the work on the key. */
struct fulmine_hmac {
	struct fulmine_sha256 inner;
	struct fulmine_sha256 outer;
};

void fulmine_hmac_start(struct fulmine_hmac *mac, const uint8_t key[FULMINE_SHA256_BYTES]);
void fulmine_hmac_update(struct fulmine_hmac *mac, const void *data, size_t length);
void fulmine_hmac_finish(struct fulmine_hmac *mac, uint8_t digest[FULMINE_SHA256_BYTES]);

/** The CRC-32 of zlib. Start with 0, or with the result for the bytes before. */
uint32_t fulmine_crc32(uint32_t crc, const void *data, size_t length);

#ifdef __cplusplus
}
#endif

#endif /* FULMINE_DIGEST_H_ */
