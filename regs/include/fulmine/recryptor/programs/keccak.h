/* SPDX-License-Identifier: Apache-2.0 */
/* Keccak-f[1600] after the paper's algorithm 3. Lane (x, y) is lane x of the state's row y. */
#ifndef FULMINE_RECRYPTOR_PROGRAMS_KECCAK_H
#define FULMINE_RECRYPTOR_PROGRAMS_KECCAK_H

#include "issuer.h"

#define KECCAK_BANKS  (FULMINE_RECRYPTOR_BANK(0) | FULMINE_RECRYPTOR_BANK(1))
#define KECCAK_SIDE   FULMINE_RECRYPTOR_LANES
#define KECCAK_ROUNDS 24

enum keccak_row {
	KECCAK_MOVED = FULMINE_RECRYPTOR_SCRATCH_ROW, /* the state after rho and pi */
	KECCAK_C = KECCAK_MOVED + KECCAK_SIDE,
	KECCAK_D,
	KECCAK_RC,
};

static inline void keccak_theta(struct issuer *by, uint32_t state)
{
	for (uint32_t y = 1; y < KECCAK_SIDE; y++) {
		LOGIC(by, KECCAK_BANKS, KECCAK_C, y == 1 ? state : KECCAK_C, XOR, state + y);
	}
	SHIFT(by, KECCAK_BANKS, KECCAK_D, KECCAK_C, LS64);
	SHIFT(by, KECCAK_BANKS, KECCAK_C, KECCAK_C, RS64);
	SHIFT(by, KECCAK_BANKS, KECCAK_C, KECCAK_C, ROT1);
	LOGIC(by, KECCAK_BANKS, KECCAK_D, KECCAK_D, XOR, KECCAK_C);
	for (uint32_t y = 0; y < KECCAK_SIDE; y++) {
		LOGIC(by, KECCAK_BANKS, state + y, state + y, XOR, KECCAK_D);
	}
}

/*
 * The paper's pi' leaves the state transposed, and it does not say how the next round copes. Here
 * the rotator writes each lane to where pi puts it.
 */
static inline void keccak_rho_pi(struct issuer *by, uint32_t state)
{
	static const uint8_t offsets[KECCAK_SIDE][KECCAK_SIDE] = {
		{0, 1, 62, 28, 27},  {36, 44, 6, 55, 20}, {3, 10, 43, 25, 39},
		{41, 45, 15, 21, 8}, {18, 2, 61, 56, 14},
	};

	/* Unrolled, a hart need not work out each command. */
#pragma GCC unroll 5
	for (uint32_t y = 0; y < KECCAK_SIDE; y++) {
#pragma GCC unroll 5
		for (uint32_t x = 0; x < KECCAK_SIDE; x++) {
			uint32_t to = KECCAK_MOVED + (2 * x + 3 * y) % KECCAK_SIDE;

			ISSUE(by, ROTATE, to, y, state + y, x, offsets[y][x], x == 0);
		}
	}
}

static inline void keccak_chi(struct issuer *by, uint32_t state)
{
	for (uint32_t y = 0; y < KECCAK_SIDE; y++) {
		SHIFT(by, KECCAK_BANKS, KECCAK_C, KECCAK_MOVED + y, RS64);
		SHIFT(by, KECCAK_BANKS, KECCAK_D, KECCAK_C, RS64);
		LOGIC(by, KECCAK_BANKS, KECCAK_C, KECCAK_C, NOT, 0);
		LOGIC(by, KECCAK_BANKS, KECCAK_C, KECCAK_C, AND, KECCAK_D);
		LOGIC(by, KECCAK_BANKS, state + y, KECCAK_MOVED + y, XOR, KECCAK_C);
	}
}

static inline void keccak_iota(struct issuer *by, uint32_t state, uint32_t round)
{
	static const uint64_t constants[KECCAK_ROUNDS] = {
		0x0000000000000001, 0x0000000000008082, 0x800000000000808a, 0x8000000080008000,
		0x000000000000808b, 0x0000000080000001, 0x8000000080008081, 0x8000000000008009,
		0x000000000000008a, 0x0000000000000088, 0x0000000080008009, 0x000000008000000a,
		0x000000008000808b, 0x800000000000008b, 0x8000000000008089, 0x8000000000008003,
		0x8000000000008002, 0x8000000000000080, 0x000000000000800a, 0x800000008000000a,
		0x8000000080008081, 0x8000000000008080, 0x0000000080000001, 0x8000000080008008,
	};

	store(by, KECCAK_RC, 0, (uint32_t)constants[round]);
	store(by, KECCAK_RC, 1, (uint32_t)(constants[round] >> 32));
	LOGIC(by, KECCAK_BANKS, state, state, XOR, KECCAK_RC);
}

static inline void keccak(struct issuer *by, uint32_t state)
{
	CLEAR(by, KECCAK_BANKS, KECCAK_RC);
	for (uint32_t round = 0; round < KECCAK_ROUNDS; round++) {
		keccak_theta(by, state);
		keccak_rho_pi(by, state);
		keccak_chi(by, state);
		keccak_iota(by, state, round);
	}
}

#endif /* FULMINE_RECRYPTOR_PROGRAMS_KECCAK_H */
