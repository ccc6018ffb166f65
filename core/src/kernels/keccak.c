/* SPDX-License-Identifier: Apache-2.0 */
/*
 * Keccak-f[400] with the step names of FIPS 202, on 16-bit lanes indexed [y][x].
 * The loops have fixed bounds, so an optimising compiler makes every index a constant.
 */
#include <fulmine/kernels.h>

static const uint16_t round_constants[FULMINE_KECCAK_ROUNDS] = {
	0x0001, 0x8082, 0x808a, 0x8000, 0x808b, 0x0001, 0x8081, 0x8009, 0x008a, 0x0088,
	0x8009, 0x000a, 0x808b, 0x008b, 0x8089, 0x8003, 0x8002, 0x0080, 0x800a, 0x000a,
};

static const uint8_t rho_offsets[5][5] = {
	{0, 1, 14, 12, 11}, {4, 12, 6, 7, 4},  {3, 10, 11, 9, 7},
	{9, 13, 15, 5, 8},  {2, 2, 13, 8, 14},
};

static uint16_t rotate_left(uint16_t lane, unsigned bits)
{
	return (uint16_t)(lane << bits | lane >> (-bits & 15));
}

static void theta(uint16_t a[5][5])
{
	uint16_t parity[5];

	for (unsigned x = 0; x < 5; x++) {
		parity[x] = a[0][x] ^ a[1][x] ^ a[2][x] ^ a[3][x] ^ a[4][x];
	}
	for (unsigned y = 0; y < 5; y++) {
		for (unsigned x = 0; x < 5; x++) {
			a[y][x] ^= parity[(x + 4) % 5] ^ rotate_left(parity[(x + 1) % 5], 1);
		}
	}
}

static void rho_pi(uint16_t b[5][5], uint16_t a[5][5])
{
	for (unsigned y = 0; y < 5; y++) {
		for (unsigned x = 0; x < 5; x++) {
			b[(2 * x + 3 * y) % 5][y] = rotate_left(a[y][x], rho_offsets[y][x]);
		}
	}
}

static void chi(uint16_t a[5][5], uint16_t b[5][5])
{
	for (unsigned y = 0; y < 5; y++) {
		for (unsigned x = 0; x < 5; x++) {
			a[y][x] = b[y][x] ^ (~b[y][(x + 1) % 5] & b[y][(x + 2) % 5]);
		}
	}
}

void fulmine_keccak_f400(uint8_t state[FULMINE_KECCAK_BYTES], unsigned rounds)
{
	uint16_t a[5][5];
	uint16_t b[5][5];

	for (unsigned y = 0; y < 5; y++) {
		for (unsigned x = 0; x < 5; x++) {
			const uint8_t *lane = &state[2 * (5 * y + x)];

			a[y][x] = (uint16_t)(lane[0] | lane[1] << 8);
		}
	}
	for (unsigned i = FULMINE_KECCAK_ROUNDS - rounds; i < FULMINE_KECCAK_ROUNDS; i++) {
		theta(a);
		rho_pi(b, a);
		chi(a, b);
		a[0][0] ^= round_constants[i]; /* iota */
	}
	for (unsigned y = 0; y < 5; y++) {
		for (unsigned x = 0; x < 5; x++) {
			uint8_t *lane = &state[2 * (5 * y + x)];

			lane[0] = (uint8_t)a[y][x];
			lane[1] = (uint8_t)(a[y][x] >> 8);
		}
	}
}
