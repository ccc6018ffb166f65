/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * @brief Block cipher modes over any 128-bit block cipher that can do ECB.
 *
 * Every function takes buffers of any alignment. `out` may equal `in`, and must not overlap it
 * otherwise. Each returns 0, -EINVAL for a length that the mode does not allow, or the block
 * cipher's own error.
 *
 * In CCM and GCM `out` may also start before `in`, and replace the nonce and the associated data.
 */

#ifndef FULMINE_MODES_H_
#define FULMINE_MODES_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define FULMINE_MODES_BLOCK 16

/** A size of batch that spreads an engine's set-up cost. */
#define FULMINE_MODES_BATCH (16 * FULMINE_MODES_BLOCK)

/** A keyed block cipher. The modes pass as many blocks at once as their chaining allows. */
struct fulmine_block_cipher {
	/** Transforms @p length bytes, a multiple of 16, possibly in place. 0 or -errno. */
	int (*ecb)(void *key, bool encrypt, const uint8_t *in, uint8_t *out, size_t length);
	void *key;
	/**
	 * Room for one block or more, aligned to 4, where `ecb` is cheapest. All modes but XTS run
	 * the cipher there and nowhere else, and wipe what they put there.
	 */
	uint8_t *batch;
	size_t batch_size;
};

/** What an authenticated mode takes beside the message. */
struct fulmine_aead {
	const uint8_t *nonce;
	size_t nonce_length;
	const uint8_t *ad;
	size_t ad_length;
	/** Written when encrypting, read when decrypting. */
	uint8_t *tag;
	size_t tag_length;
};

/** ECB: @p length is a multiple of 16. */
int fulmine_modes_ecb(const struct fulmine_block_cipher *cipher, bool encrypt, const uint8_t *in,
		      uint8_t *out, size_t length);

/**
 * CBC (NIST SP 800-38A) without padding: @p length is a multiple of 16. @p iv becomes the last
 * block of ciphertext, so that a further call continues the message.
 */
int fulmine_modes_cbc(const struct fulmine_block_cipher *cipher, bool encrypt,
		      uint8_t iv[FULMINE_MODES_BLOCK], const uint8_t *in, uint8_t *out,
		      size_t length);

/** Takes @p data, padded with zeros to whole blocks, into a running CBC-MAC. */
int fulmine_modes_cbc_mac(const struct fulmine_block_cipher *cipher,
			  uint8_t state[FULMINE_MODES_BLOCK], const uint8_t *data, size_t length);

/**
 * CTR (NIST SP 800-38A). The last @p counter_bytes of @p counter count big-endian and wrap.
 * It is left at the first value that was not used. A message so long that it would use a value
 * twice is refused.
 */
int fulmine_modes_ctr(const struct fulmine_block_cipher *cipher,
		      uint8_t counter[FULMINE_MODES_BLOCK], size_t counter_bytes, const uint8_t *in,
		      uint8_t *out, size_t length);

/** Whether CCM is defined for these sizes in bytes. */
bool fulmine_modes_ccm_allows(size_t nonce_length, size_t tag_length);

/** CCM (NIST SP 800-38C). A wrong tag gives -EBADMSG and zeroes @p out. */
int fulmine_modes_ccm(const struct fulmine_block_cipher *cipher, bool encrypt,
		      const struct fulmine_aead *aead, const uint8_t *in, uint8_t *out,
		      size_t length);

/**
 * Takes @p data, padded with zeros to whole blocks, into a running GHASH (NIST SP 800-38D). Neither
 * its time nor the addresses that it reads depend on the key or the data.
 */
void fulmine_modes_ghash(const uint8_t key[FULMINE_MODES_BLOCK], uint8_t state[FULMINE_MODES_BLOCK],
			 const uint8_t *data, size_t length);

/** Whether GCM is defined for these sizes in bytes. */
bool fulmine_modes_gcm_allows(size_t nonce_length, size_t tag_length);

/** GCM (NIST SP 800-38D). A wrong tag gives -EBADMSG and zeroes @p out. */
int fulmine_modes_gcm(const struct fulmine_block_cipher *cipher, bool encrypt,
		      const struct fulmine_aead *aead, const uint8_t *in, uint8_t *out,
		      size_t length);

/**
 * XTS (IEEE 1619) on 16 bytes or more, for a cipher with no XTS of its own.
 *
 * @param mask At the start of a data unit, its tweak encrypted with the tweak key. It is advanced,
 *             so that a further call continues a unit after a multiple of 16 bytes. Any other
 *             length steals ciphertext and leaves it zero, which is refused with -EINVAL.
 */
int fulmine_modes_xts(const struct fulmine_block_cipher *cipher, bool encrypt,
		      uint8_t mask[FULMINE_MODES_BLOCK], const uint8_t *in, uint8_t *out,
		      size_t length);

/**
 * Ends an authenticated operation whose computed tag is @p tag: stores it when encrypting, and
 * otherwise compares it in constant time, zeroing @p out and giving -EBADMSG if it differs.
 */
int fulmine_modes_settle_tag(bool encrypt, const struct fulmine_aead *aead, const uint8_t *tag,
			     uint8_t *out, size_t length);

/** Zeroes secrets in a way that the compiler cannot drop. */
void fulmine_modes_wipe(void *secret, size_t length);

#ifdef __cplusplus
}
#endif

#endif /* FULMINE_MODES_H_ */
