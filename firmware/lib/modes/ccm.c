/* SPDX-License-Identifier: Apache-2.0 */

#include <errno.h>
#include <string.h>

#include "blocks.h"

#define FLAG_HAS_AD 0x40

/* From this length on, associated data has the six-byte length prefix (SP 800-38C, A.2.2). */
#define LONG_AD 0xff00

static size_t counter_bytes(const struct fulmine_aead *aead)
{
	return BLOCK - 1 - aead->nonce_length;
}

static void format_block(uint8_t block[BLOCK], const struct fulmine_aead *aead, size_t flags,
			 size_t number)
{
	block[0] = (uint8_t)(flags | (counter_bytes(aead) - 1));
	memcpy(block + 1, aead->nonce, aead->nonce_length);
	store_big_endian(block + 1 + aead->nonce_length, counter_bytes(aead), number);
}

/* The first block begins with the data's length. */
static int absorb_ad(const struct fulmine_block_cipher *cipher, const struct fulmine_aead *aead,
		     uint8_t mac[BLOCK])
{
	uint8_t block[BLOCK] = {0xff, 0xfe};
	size_t skipped = aead->ad_length < LONG_AD ? 0 : 2;
	size_t prefix = aead->ad_length < LONG_AD ? 2 : 6;
	size_t head = at_most(aead->ad_length, BLOCK - prefix);

	store_big_endian(block + skipped, prefix - skipped, aead->ad_length);
	memcpy(block + prefix, aead->ad, head);

	int error = fulmine_modes_cbc_mac(cipher, mac, block, BLOCK);

	return error != 0 ? error
			  : fulmine_modes_cbc_mac(cipher, mac, aead->ad + head,
						  aead->ad_length - head);
}

/* Takes all that precedes the text into the MAC. */
static int begin_mac(const struct fulmine_block_cipher *cipher, const struct fulmine_aead *aead,
		     size_t length, uint8_t mac[BLOCK])
{
	size_t flags = (aead->ad_length > 0 ? FLAG_HAS_AD : 0) | ((aead->tag_length - 2) / 2) << 3;

	format_block(mac, aead, flags, length);

	int error = fulmine_modes_ecb(cipher, true, mac, mac, BLOCK);

	return error == 0 && aead->ad_length > 0 ? absorb_ad(cipher, aead, mac) : error;
}

bool fulmine_modes_ccm_allows(size_t nonce_length, size_t tag_length)
{
	return nonce_length >= 7 && nonce_length <= 13 && tag_length >= 4 && tag_length <= BLOCK &&
	       tag_length % 2 == 0;
}

static bool lengths_fit(const struct fulmine_aead *aead, size_t length)
{
	size_t width = counter_bytes(aead);

	return (uint32_t)aead->ad_length == aead->ad_length &&
	       (width >= sizeof(length) || length >> (8 * width) == 0);
}

int fulmine_modes_ccm(const struct fulmine_block_cipher *cipher, bool encrypt,
		      const struct fulmine_aead *aead, const uint8_t *in, uint8_t *out,
		      size_t length)
{
	uint8_t counter[BLOCK];
	uint8_t tag[BLOCK];
	int error;

	if (!fulmine_modes_ccm_allows(aead->nonce_length, aead->tag_length) ||
	    !lengths_fit(aead, length)) {
		return -EINVAL;
	}
	format_block(counter, aead, 0, 1);
	error = begin_mac(cipher, aead, length, tag);

	/* The tag covers the plaintext, so it comes before encryption and after decryption. */
	if (error == 0 && encrypt) {
		error = fulmine_modes_cbc_mac(cipher, tag, in, length);
	}
	if (error == 0) {
		error = fulmine_modes_ctr(cipher, counter, counter_bytes(aead), in, out, length);
	}
	if (error == 0 && !encrypt) {
		error = fulmine_modes_cbc_mac(cipher, tag, out, length);
	}
	if (error == 0) {
		store_big_endian(counter + 1 + aead->nonce_length, counter_bytes(aead), 0);
		error = fulmine_modes_ctr(cipher, counter, counter_bytes(aead), tag, tag, BLOCK);
	}
	if (error != 0) {
		fulmine_modes_wipe(out, encrypt ? 0 : length);
		return error;
	}
	return fulmine_modes_settle_tag(encrypt, aead, tag, out, length);
}
