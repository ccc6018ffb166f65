/* SPDX-License-Identifier: Apache-2.0 */
/* AES-128 after the paper's algorithm 2, with a column in each slice of sub-bank 2. */
#ifndef FULMINE_RECRYPTOR_PROGRAMS_AES_H
#define FULMINE_RECRYPTOR_PROGRAMS_AES_H

#include "issuer.h"

#define AES_BANK    FULMINE_RECRYPTOR_BANK(2)
#define AES_SLICE   FULMINE_RECRYPTOR_FIRST_SLICE(2)
#define AES_COLUMNS 4
#define AES_ROUNDS  10

/* Single letters are the algorithm's. */
enum aes_row {
	AES_KEYS = FULMINE_RECRYPTOR_SCRATCH_ROW,
	AES_LOW_BITS = AES_KEYS + AES_ROUNDS + 1, /* 0x7f in every byte */
	AES_RCON,
	AES_STATE,
	AES_E,
	AES_F,
	AES_G,
	AES_H,
	AES_I,
};

/* Steps 11 to 14. The keys are kept, so that blocks can share them and decryption can go back. */
static inline void aes_expand(struct issuer *by, uint32_t key)
{
	static const uint8_t rcon[AES_ROUNDS] = {1, 2, 4, 8, 16, 32, 64, 128, 0x1b, 0x36};

	for (uint32_t column = 0; column < AES_COLUMNS; column++) {
		store(by, AES_LOW_BITS, AES_SLICE + column, 0x7f7f7f7f);
	}
	LOGIC(by, AES_BANK, AES_KEYS, key, COPY, 0);
	for (uint32_t round = 0; round < AES_ROUNDS; round++) {
		uint32_t last = AES_KEYS + round;
		uint32_t next = last + 1;

		ISSUE(by, NARROW, AES_SLICE, AES_E, last, COPY, 0, KG);
		ISSUE(by, NARROW, AES_SLICE, AES_E, AES_E, COPY, 0, ROT8);
		ISSUE(by, SUBSTITUTE, 1, AES_E, AES_E, false);
		store(by, AES_RCON, AES_SLICE, rcon[round]);
		ISSUE(by, NARROW, AES_SLICE, AES_E, AES_E, XOR, AES_RCON, NONE);
		ISSUE(by, NARROW, AES_SLICE, next, last, XOR, AES_E, NONE);
		for (uint32_t slice = AES_SLICE + 1; slice < AES_SLICE + AES_COLUMNS; slice++) {
			ISSUE(by, NARROW, slice, AES_E, next, COPY, 0, KG);
			ISSUE(by, NARROW, slice, next, last, XOR, AES_E, NONE);
		}
	}
}

/* Multiplies each byte of H by x. The bank cannot choose by a bit, so the issuer does step 9. */
static inline void aes_double_h(struct issuer *by)
{
	for (uint32_t slice = AES_SLICE; slice < AES_SLICE + AES_COLUMNS; slice++) {
		store(by, AES_I, slice, (load(by, AES_H, slice) >> 7 & 0x01010101) * 0x1b);
	}
	LOGIC(by, AES_BANK, AES_H, AES_H, AND, AES_LOW_BITS);
	SHIFT(by, AES_BANK, AES_H, AES_H, LS1);
	LOGIC(by, AES_BANK, AES_H, AES_H, XOR, AES_I);
}

/* Steps 7 to 10. */
static inline void aes_mix_columns(struct issuer *by)
{
	SHIFT(by, AES_BANK, AES_E, AES_STATE, ROT8);
	SHIFT(by, AES_BANK, AES_F, AES_E, ROT8);
	SHIFT(by, AES_BANK, AES_G, AES_F, ROT8);
	LOGIC(by, AES_BANK, AES_H, AES_STATE, XOR, AES_E);
	aes_double_h(by);
	LOGIC(by, AES_BANK, AES_STATE, AES_H, XOR, AES_E);
	LOGIC(by, AES_BANK, AES_STATE, AES_STATE, XOR, AES_F);
	LOGIC(by, AES_BANK, AES_STATE, AES_STATE, XOR, AES_G);
}

/* The inverse's polynomial is that of MixColumns times 4x^2 + 5. */
static inline void aes_unmix_columns(struct issuer *by)
{
	SHIFT(by, AES_BANK, AES_H, AES_STATE, ROT8);
	SHIFT(by, AES_BANK, AES_H, AES_H, ROT8);
	LOGIC(by, AES_BANK, AES_H, AES_H, XOR, AES_STATE);
	aes_double_h(by);
	aes_double_h(by);
	LOGIC(by, AES_BANK, AES_STATE, AES_STATE, XOR, AES_H);
	aes_mix_columns(by);
}

static inline void aes_encrypt(struct issuer *by, uint32_t to, uint32_t from)
{
	for (uint32_t round = 0; round < AES_ROUNDS; round++) {
		LOGIC(by, AES_BANK, AES_STATE, round == 0 ? from : AES_STATE, XOR,
		      AES_KEYS + round);
		SHIFT(by, AES_BANK, AES_STATE, AES_STATE, SROW);
		ISSUE(by, SUBSTITUTE, 0xf, AES_STATE, AES_STATE, false);
		if (round < AES_ROUNDS - 1) {
			aes_mix_columns(by);
		}
	}
	LOGIC(by, AES_BANK, to, AES_STATE, XOR, AES_KEYS + AES_ROUNDS);
}

/* The paper only encrypts. The one part that this adds to its hardware is the inverse S-box. */
static inline void aes_decrypt(struct issuer *by, uint32_t to, uint32_t from)
{
	LOGIC(by, AES_BANK, AES_STATE, from, XOR, AES_KEYS + AES_ROUNDS);
	for (uint32_t round = AES_ROUNDS; round-- > 0;) {
		/* Four ShiftRows change nothing, so three undo one. */
		for (uint32_t i = 0; i < 3; i++) {
			SHIFT(by, AES_BANK, AES_STATE, AES_STATE, SROW);
		}
		ISSUE(by, SUBSTITUTE, 0xf, AES_STATE, AES_STATE, true);
		LOGIC(by, AES_BANK, round == 0 ? to : AES_STATE, AES_STATE, XOR, AES_KEYS + round);
		if (round > 0) {
			aes_unmix_columns(by);
		}
	}
}

#endif /* FULMINE_RECRYPTOR_PROGRAMS_AES_H */
