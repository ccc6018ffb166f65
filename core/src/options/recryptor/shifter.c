/* SPDX-License-Identifier: Apache-2.0 */
/* The shifter of the paper's table I. docs/reference/recryptor.md lists where it departs from the
 * print. */
#include "bank.h"

#define LANE_BANKS (FULMINE_RECRYPTOR_BANK(0) | FULMINE_RECRYPTOR_BANK(1))

uint32_t recryptor_shifter_banks(uint32_t shift)
{
	switch (shift) {
	case FULMINE_RECRYPTOR_SHIFT_NONE:
	case FULMINE_RECRYPTOR_SHIFT_LS1:
	case FULMINE_RECRYPTOR_SHIFT_LS4:
		return FULMINE_RECRYPTOR_ALL_BANKS;
	case FULMINE_RECRYPTOR_SHIFT_LS64:
	case FULMINE_RECRYPTOR_SHIFT_RS64:
	case FULMINE_RECRYPTOR_SHIFT_ROT1:
		return LANE_BANKS;
	case FULMINE_RECRYPTOR_SHIFT_ROT8:
	case FULMINE_RECRYPTOR_SHIFT_SROW:
	case FULMINE_RECRYPTOR_SHIFT_KG:
		return FULMINE_RECRYPTOR_BANK(2);
	default:
		return 0;
	}
}

/* The wires into slice `i`. */
static uint32_t shifted(uint32_t shift, const uint32_t *in, uint32_t i, uint32_t slices)
{
	uint32_t below = i > 0 ? in[i - 1] : 0;

	switch (shift) {
	case FULMINE_RECRYPTOR_SHIFT_LS1:
		return in[i] << 1 | below >> 31;
	case FULMINE_RECRYPTOR_SHIFT_LS4:
		return in[i] << 4 | below >> 28;
	case FULMINE_RECRYPTOR_SHIFT_LS64:
		return in[(i + slices - 2) % slices];
	case FULMINE_RECRYPTOR_SHIFT_RS64:
		return in[(i + 2) % slices];
	case FULMINE_RECRYPTOR_SHIFT_ROT1:
		return in[i] << 1 | in[i ^ 1] >> 31;
	case FULMINE_RECRYPTOR_SHIFT_ROT8:
		return in[i] >> 8 | in[i] << 24;
	case FULMINE_RECRYPTOR_SHIFT_SROW:
		return (in[i] & 0xff) | (in[(i + 1) % 4] & 0xff00) | (in[(i + 2) % 4] & 0xff0000) |
		       (in[(i + 3) % 4] & 0xff000000);
	case FULMINE_RECRYPTOR_SHIFT_KG:
		return in[(i + 3) % 4];
	default:
		return in[i];
	}
}

void recryptor_shift(uint32_t shift, const uint32_t *in, uint32_t *out, uint32_t slices)
{
	for (uint32_t i = 0; i < slices; i++) {
		out[i] = shifted(shift, in, i, slices);
	}
}
