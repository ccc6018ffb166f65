/* SPDX-License-Identifier: Apache-2.0 */
/* Hashes whose blocks an engine takes. The state stays with the caller, so hashes may interleave.
 */
#ifndef FULMINE_HASH_ENGINE_H
#define FULMINE_HASH_ENGINE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/** MD5 and SHA-1 are broken for signatures, and are here because HASK's paper measures them. */
enum fulmine_hash_algorithm {
	FULMINE_HASH_MD5,
	FULMINE_HASH_SHA1,
	FULMINE_HASH_SHA3_224,
	FULMINE_HASH_SHA3_256,
	FULMINE_HASH_SHA3_384,
	FULMINE_HASH_SHA3_512,
};

#define FULMINE_HASH_MAX_DIGEST_SIZE 64

struct fulmine_hash_engine {
	enum fulmine_hash_algorithm algorithm;
	/**
	 * Takes one or more whole blocks, from anywhere, into the state: four or five words, or
	 * Keccak's 200 bytes. It turns the engine on and off, and gives 0 or -errno.
	 */
	int (*absorb)(uint32_t *state, const uint8_t *data, size_t length, size_t block_size);
};

extern const struct fulmine_hash_engine fulmine_hask_md5;
extern const struct fulmine_hash_engine fulmine_hask_sha1;
extern const struct fulmine_hash_engine fulmine_recryptor_sha3_224;
extern const struct fulmine_hash_engine fulmine_recryptor_sha3_256;
extern const struct fulmine_hash_engine fulmine_recryptor_sha3_384;
extern const struct fulmine_hash_engine fulmine_recryptor_sha3_512;

struct fulmine_hash {
	const struct fulmine_hash_engine *engine;
	uint64_t length;
	size_t held;
	uint32_t state[50];
	uint8_t block[144];
};

static inline size_t fulmine_hash_digest_size(enum fulmine_hash_algorithm algorithm)
{
	static const uint8_t sizes[] = {16, 20, 28, 32, 48, 64};

	return sizes[algorithm];
}

void fulmine_hash_start(struct fulmine_hash *hash, const struct fulmine_hash_engine *engine);

/** These give 0, or the engine's error, after which the hash must be started again. */
int fulmine_hash_update(struct fulmine_hash *hash, const void *data, size_t length);
int fulmine_hash_finish(struct fulmine_hash *hash, uint8_t *digest);

#ifdef __cplusplus
}
#endif

#endif /* FULMINE_HASH_ENGINE_H */
