/* SPDX-License-Identifier: Apache-2.0 */
/* What surrounds the blocks of MD5 (RFC 1321), SHA-1 (FIPS 180-4) and SHA-3 (FIPS 202). */
#include <fulmine/hash_engine.h>

#include <stdbool.h>
#include <string.h>

#define CHAINED_BLOCK 64
#define LENGTH_BYTES  8
#define KECCAK_BYTES  200

static bool is_sponge(const struct fulmine_hash *hash)
{
	return hash->engine->algorithm >= FULMINE_HASH_SHA3_224;
}

static size_t block_size(const struct fulmine_hash *hash)
{
	return is_sponge(hash)
		       ? KECCAK_BYTES - 2 * fulmine_hash_digest_size(hash->engine->algorithm)
		       : CHAINED_BLOCK;
}

static int absorb(struct fulmine_hash *hash, const uint8_t *data, size_t length)
{
	return hash->engine->absorb(hash->state, data, length, block_size(hash));
}

void fulmine_hash_start(struct fulmine_hash *hash, const struct fulmine_hash_engine *engine)
{
	static const uint32_t first[] = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476,
					 0xc3d2e1f0};

	*hash = (struct fulmine_hash){.engine = engine};
	if (!is_sponge(hash)) {
		memcpy(hash->state, first, fulmine_hash_digest_size(engine->algorithm));
	}
}

int fulmine_hash_update(struct fulmine_hash *hash, const void *data, size_t length)
{
	const uint8_t *bytes = data;
	size_t block = block_size(hash);
	int error = 0;

	hash->length += length;
	while (length > 0 && error == 0) {
		size_t taken = length < block - hash->held ? length : block - hash->held;

		if (taken == block) {
			taken = length - length % block;
			error = absorb(hash, bytes, taken);
		} else {
			memcpy(hash->block + hash->held, bytes, taken);
			hash->held = (hash->held + taken) % block;
			error = hash->held == 0 ? absorb(hash, hash->block, block) : 0;
		}
		bytes += taken;
		length -= taken;
	}
	return error;
}

static int pad_sponge(struct fulmine_hash *hash)
{
	size_t block = block_size(hash);

	memset(hash->block + hash->held, 0, block - hash->held);
	hash->block[hash->held] = 0x06;
	hash->block[block - 1] |= 0x80;
	return absorb(hash, hash->block, block);
}

static int pad_with_length(struct fulmine_hash *hash, bool big_endian)
{
	size_t end = hash->held + LENGTH_BYTES < CHAINED_BLOCK ? CHAINED_BLOCK : 2 * CHAINED_BLOCK;

	memset(hash->block + hash->held, 0, end - hash->held);
	hash->block[hash->held] = 0x80;
	for (size_t i = 0; i < LENGTH_BYTES; i++) {
		hash->block[big_endian ? end - 1 - i : end - LENGTH_BYTES + i] =
			(uint8_t)(hash->length << 3 >> 8 * i);
	}
	return absorb(hash, hash->block, end);
}

int fulmine_hash_finish(struct fulmine_hash *hash, uint8_t *digest)
{
	bool big_endian = hash->engine->algorithm == FULMINE_HASH_SHA1;
	int error = is_sponge(hash) ? pad_sponge(hash) : pad_with_length(hash, big_endian);

	for (size_t i = 0; error == 0 && i < fulmine_hash_digest_size(hash->engine->algorithm);
	     i++) {
		digest[i] = (uint8_t)(hash->state[i / 4] >> 8 * (big_endian ? 3 - i % 4 : i % 4));
	}
	return error;
}
