/* SPDX-License-Identifier: Apache-2.0 */
/* The S-box as the paper builds it: an inversion in GF(2^8), then an affine map (FIPS 197). */
#include "bank.h"

#define UNITS 255 /* the elements other than 0, which are the powers of x + 1 */

static uint8_t affine(uint8_t byte)
{
	uint32_t spread = byte ^ byte << 1 ^ byte << 2 ^ byte << 3 ^ byte << 4;

	return (uint8_t)(spread ^ spread >> 8 ^ 0x63);
}

void recryptor_fill_sbox(struct sbox *sbox)
{
	uint8_t powers[UNITS] = {1};

	for (uint32_t i = 1; i < UNITS; i++) {
		uint8_t last = powers[i - 1];

		powers[i] = (uint8_t)(last ^ last << 1 ^ (last >> 7) * 0x1b);
	}
	sbox->forward[0] = affine(0);
	for (uint32_t i = 0; i < UNITS; i++) {
		sbox->forward[powers[i]] = affine(powers[(UNITS - i) % UNITS]);
	}
	for (uint32_t byte = 0; byte < sizeof(sbox->forward); byte++) {
		sbox->inverse[sbox->forward[byte]] = (uint8_t)byte;
	}
}
