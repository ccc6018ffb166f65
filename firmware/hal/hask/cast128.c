/* SPDX-License-Identifier: Apache-2.0 */
/* CAST-128's key schedule (RFC 2144, 2.4), which runs on the hart. */
#include <string.h>

#include "cast128_sboxes.h"
#include "ciphers.h"
#include "programs/cast128.h"

#define ROUNDS         16
#define KEY_SIZE       16
#define SHORT_KEY_SIZE 10 /* up to which there are 12 rounds */

/* The RFC's bytes x0 to xF and z0 to zF, as places in one array. */
#define X(n) (0x##n)
#define Z(n) (KEY_SIZE + 0x##n)

/* Each word takes five look-ups: in S5, S6, S7 and S8, and once more in one of them. */
struct taps {
	uint8_t bytes[5];
};

/* How z is made from x, and x from z, a word at a time. */
static const struct {
	uint8_t from;
	struct taps taps;
} mixing[2][4] = {
	{
		{X(0), {{X(D), X(F), X(C), X(E), X(8)}}},
		{X(8), {{Z(0), Z(2), Z(1), Z(3), X(A)}}},
		{X(C), {{Z(7), Z(6), Z(5), Z(4), X(9)}}},
		{X(4), {{Z(A), Z(9), Z(B), Z(8), X(B)}}},
	},
	{
		{Z(8), {{Z(5), Z(7), Z(4), Z(6), Z(0)}}},
		{Z(0), {{X(0), X(2), X(1), X(3), Z(2)}}},
		{Z(4), {{X(7), X(6), X(5), X(4), Z(1)}}},
		{Z(C), {{X(A), X(9), X(B), X(8), Z(3)}}},
	},
};

static const struct taps subkeys[ROUNDS] = {
	{{Z(8), Z(9), Z(7), Z(6), Z(2)}}, {{Z(A), Z(B), Z(5), Z(4), Z(6)}},
	{{Z(C), Z(D), Z(3), Z(2), Z(9)}}, {{Z(E), Z(F), Z(1), Z(0), Z(C)}},
	{{X(3), X(2), X(C), X(D), X(8)}}, {{X(1), X(0), X(E), X(F), X(D)}},
	{{X(7), X(6), X(8), X(9), X(3)}}, {{X(5), X(4), X(A), X(B), X(7)}},
	{{Z(3), Z(2), Z(C), Z(D), Z(9)}}, {{Z(1), Z(0), Z(E), Z(F), Z(C)}},
	{{Z(7), Z(6), Z(8), Z(9), Z(2)}}, {{Z(5), Z(4), Z(A), Z(B), Z(6)}},
	{{X(8), X(9), X(7), X(6), X(3)}}, {{X(A), X(B), X(5), X(4), X(7)}},
	{{X(C), X(D), X(3), X(2), X(8)}}, {{X(E), X(F), X(1), X(0), X(D)}},
};

static uint32_t look_up(const uint8_t *state, const struct taps *taps, size_t fifth_box)
{
	uint32_t word = cast128_key_sboxes[fifth_box][state[taps->bytes[4]]];

	for (size_t box = 0; box < 4; box++) {
		word ^= cast128_key_sboxes[box][state[taps->bytes[box]]];
	}
	return word;
}

static void mix(uint8_t *state, bool into_x)
{
	uint8_t *to = state + (into_x ? X(0) : Z(0));

	for (size_t i = 0; i < 4; i++) {
		uint32_t word = big_endian(state + mixing[into_x][i].from) ^
				look_up(state, &mixing[into_x][i].taps, (i + 2) % 4);

		for (int shift = 24; shift >= 0; shift -= 8) {
			*to++ = word >> shift;
		}
	}
}

int fulmine_hal_hask_cast128(const uint8_t *key, size_t length, bool encrypt)
{
	static const struct fulmine_hask_program *const programs[][2] = {
		{&cast128_12_decrypt, &cast128_12_encrypt},
		{&cast128_16_decrypt, &cast128_16_encrypt},
	};
	const struct fulmine_hask_program *program = programs[length > SHORT_KEY_SIZE][encrypt];
	uint8_t state[2 * KEY_SIZE] = {0};
	uint32_t keys[ROUNDS][2];

	if (length < 5 || length > KEY_SIZE) {
		return -EINVAL;
	}
	memcpy(state, key, length);
	/* The masking keys come first. Of a rotation key, the array uses the low five bits. */
	for (size_t i = 0; i < 2 * ROUNDS; i++) {
		if (i % 4 == 0) {
			mix(state, i / 4 % 2);
		}
		keys[i % ROUNDS][i / ROUNDS] = look_up(state, &subkeys[i % ROUNDS], i % 4);
	}

	int error = fulmine_hal_hask_load(program);

	if (error == 0) {
		error = fulmine_hal_hask_write(program->snps, CAST128_KEYS, keys, sizeof(keys));
	}
	fulmine_modes_wipe(state, sizeof(state));
	fulmine_modes_wipe(keys, sizeof(keys));
	return error;
}
