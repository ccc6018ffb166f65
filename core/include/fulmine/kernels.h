/* SPDX-License-Identifier: Apache-2.0 */
/*
 * HWCRYPT's arithmetic as pure functions; docs/reference/hwcrypt.md defines the conventions.
 *
 * Callers check the stated ranges. `in` and `out` need no alignment, and are either the same
 * buffer or do not overlap. The structures are plain data, so a snapshot can copy them.
 */
#ifndef FULMINE_KERNELS_H
#define FULMINE_KERNELS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define FULMINE_AES_BLOCK     16
#define FULMINE_AES_ROUNDS    10
#define FULMINE_KECCAK_BYTES  50
#define FULMINE_KECCAK_ROUNDS 20

/* AES-128 round keys in order of use; `decrypt` is for FIPS 197's equivalent inverse cipher. */
struct fulmine_aes_key {
	uint8_t encrypt[FULMINE_AES_ROUNDS + 1][FULMINE_AES_BLOCK];
	uint8_t decrypt[FULMINE_AES_ROUNDS + 1][FULMINE_AES_BLOCK];
};

void fulmine_aes_expand(struct fulmine_aes_key *expanded, const uint8_t key[16]);

void fulmine_aes_ecb(const struct fulmine_aes_key *key, bool decrypt, const uint8_t *in,
		     uint8_t *out, size_t blocks);

/* One round on each block, as x86's AESENC, AESENCLAST, AESDEC and AESDECLAST. */
void fulmine_aes_round(const uint8_t round_key[16], bool decrypt, bool last, const uint8_t *in,
		       uint8_t *out, size_t blocks);

/*
 * XTS on `length` bytes, at least 16. `tweak` is the running tweak: the unit's number encrypted
 * with the tweak key at first, and advanced here, so that the next call continues the unit.
 * A length that is not a multiple of 16 ends the unit with ciphertext stealing.
 */
void fulmine_xts(const struct fulmine_aes_key *data_key, bool decrypt, uint8_t tweak[16],
		 const uint8_t *in, uint8_t *out, size_t length);

/* Keccak-p[400, rounds]: the last `rounds` (1 to 20) rounds of Keccak-f[400]. */
void fulmine_keccak_f400(uint8_t state[FULMINE_KECCAK_BYTES], unsigned rounds);

/* One of the sponge engine's two permutation instances. */
struct fulmine_sponge_instance {
	uint8_t state[FULMINE_KECCAK_BYTES];
	uint8_t used_bits; /* of the current block */
};

struct fulmine_sponge {
	struct fulmine_sponge_instance keystream;
	struct fulmine_sponge_instance mac;
	uint8_t rate_bits;
	uint8_t rounds;
	uint8_t segment; /* what the MAC absorbed last: associated data or ciphertext */
};

/* Whether the rate is 1, 2, 4 ... 128 bits and the rounds are 3, 6 ... 18 or 20. */
bool fulmine_sponge_supports(unsigned rate_bits, unsigned rounds);

/* Starts a message. The calls that follow may cut their input at any byte. */
void fulmine_sponge_init(struct fulmine_sponge *sponge, const uint8_t key[16], const uint8_t iv[16],
			 unsigned rate_bits, unsigned rounds);

/* Authenticates associated data, which is not encrypted. */
void fulmine_sponge_absorb(struct fulmine_sponge *sponge, const uint8_t *aad, size_t length);

/* XORs the keystream in. With `authenticate`, the MAC absorbs the ciphertext. */
void fulmine_sponge_crypt(struct fulmine_sponge *sponge, bool decrypt, bool authenticate,
			  const uint8_t *in, uint8_t *out, size_t length);

/* The tag of everything authenticated so far. */
void fulmine_sponge_tag(const struct fulmine_sponge *sponge, uint8_t tag[16]);

#endif
