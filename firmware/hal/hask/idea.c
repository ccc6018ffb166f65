/* SPDX-License-Identifier: Apache-2.0 */
/* IDEA's key schedule, and the tables of products that programs/idea.hask needs, on the hart. */
#include "ciphers.h"
#include "programs/idea.h"

#define ROUNDS      8
#define ROUND_KEYS  6
#define KEYS        (ROUNDS * ROUND_KEYS + 4)
#define KEY_SIZE    16
#define MODULUS     65537u
#define TABLE_ITEMS 256
#define PIECE_ITEMS 32 /* of a wide table, which would be large for a thread's stack */

/* Far from the last offset tried, since those that do not suit can come in runs. */
#define OFFSET_STRIDE 4099

struct expansion {
	uint16_t forward[KEYS];
	uint16_t round[ROUND_KEYS];
	uint16_t table[TABLE_ITEMS];
	uint32_t piece[PIECE_ITEMS];
};

/* The program's STAGES. */
static const uint8_t stage_snps[ROUNDS + 1] = {0, 1, 2, 3, 5, 4, 6, 7, 8};

/* The forms of a round's tables, which the program explains. */
static const struct multiplier {
	uint8_t key;
	uint16_t low, high;
	uint8_t first_low; /* 1 if LOW's index is from x, 0 if from x - 1 */
	bool wide;
	uint8_t bias;
} multipliers[] = {
	{.key = 0, .low = IDEA_LOW1, .high = IDEA_HIGH1, .first_low = 1, .wide = true, .bias = 1},
	{.key = 3, .low = IDEA_LOW4, .high = IDEA_HIGH4, .first_low = 1},
	{.key = 4, .low = IDEA_LOW5, .high = IDEA_HIGH5, .wide = true},
	{.key = 5, .low = IDEA_LOW6, .high = IDEA_HIGH6, .wide = true, .bias = 1},
};

/* 0 stands for 65536. */
static uint32_t factor(uint16_t word)
{
	return word != 0 ? word : MODULUS - 1;
}

static uint16_t multiply(uint16_t a, uint16_t b)
{
	return (uint64_t)factor(a) * factor(b) % MODULUS;
}

/* To the power of 65535, by Fermat's little theorem. */
static uint16_t inverse(uint16_t word)
{
	uint16_t power = word;

	for (int bit = 1; bit < 16; bit++) {
		power = multiply(multiply(power, power), word);
	}
	return power;
}

/* Eight words at a time are cut from the key, which then turns left by 25 bits. */
static void expand(uint16_t keys[KEYS], const uint8_t key[KEY_SIZE])
{
	for (size_t i = 0; i < KEYS; i++) {
		size_t bit = i / 8 * 25 + i % 8 * 16;
		uint32_t window = 0;

		for (size_t byte = bit / 8; byte < bit / 8 + 3; byte++) {
			window = window << 8 | key[byte % KEY_SIZE];
		}
		keys[i] = window >> (8 - bit % 8);
	}
}

static void choose_keys(struct expansion *state, size_t round, bool encrypt)
{
	const uint16_t *keys = &state->forward[ROUND_KEYS * (encrypt ? round : ROUNDS - round)];
	bool exchanged = round > 0 && round < ROUNDS;
	uint16_t *chosen = state->round;

	chosen[0] = encrypt ? keys[0] : inverse(keys[0]);
	chosen[1] = encrypt ? keys[1] : -keys[exchanged ? 2 : 1];
	chosen[2] = encrypt ? keys[2] : -keys[exchanged ? 1 : 2];
	chosen[3] = encrypt ? keys[3] : inverse(keys[3]);
	if (round < ROUNDS) {
		chosen[4] = keys[encrypt ? 4 : -2];
		chosen[5] = keys[encrypt ? 5 : -1];
	}
}

/* An arithmetic progression modulo 65537. Returns false if an item is 65536, which does not fit. */
static bool fill(uint16_t table[TABLE_ITEMS], uint8_t first, uint32_t item, uint32_t step)
{
	uint32_t seen = 0;

	for (size_t i = 0; i < TABLE_ITEMS; i++) {
		table[(first + i) % TABLE_ITEMS] = item;
		seen |= item;
		item += step;
		item -= item >= MODULUS ? MODULUS : 0;
	}
	return seen <= UINT16_MAX;
}

static int write_table(struct expansion *state, uint32_t snps, uint32_t address, bool wide,
		       uint16_t bias)
{
	int error = 0;

	if (!wide) {
		return fulmine_hal_hask_write(snps, address, state->table, sizeof(state->table));
	}
	for (size_t at = 0; at < TABLE_ITEMS && error == 0; at += PIECE_ITEMS) {
		for (size_t i = 0; i < PIECE_ITEMS; i++) {
			uint32_t item = state->table[at + i];

			state->piece[i] = (item + bias) << 16 | (item ^ UINT16_MAX);
		}
		error = fulmine_hal_hask_write(snps, address + at * sizeof(state->piece[0]),
					       state->piece, sizeof(state->piece));
	}
	return error;
}

/*
 * LOW's item for l is offset + (l + 1) * key, and HIGH's for h is offset - 256 * h * key. The
 * offset cancels in their difference, and is there to keep 65536 out of both. At most 512 offsets
 * fail.
 */
static int write_products(struct expansion *state, uint32_t snps, const struct multiplier *form)
{
	uint32_t up = factor(state->round[form->key]);
	uint32_t down = MODULUS - TABLE_ITEMS * up % MODULUS;

	for (uint32_t offset = 0;; offset = (offset + OFFSET_STRIDE) % MODULUS) {
		if (!fill(state->table, form->first_low, (offset + up) % MODULUS, up)) {
			continue;
		}

		int error = write_table(state, snps, form->low, form->wide, form->bias);

		if (error != 0) {
			return error;
		}
		if (fill(state->table, 0, offset, down)) {
			return write_table(state, snps, form->high, form->wide, 0);
		}
	}
}

/* A round's two additions are done by the stage before it, if there is one. */
static int write_addends(struct expansion *state, size_t round)
{
	uint16_t *keys = &state->round[1];

	if (round == ROUNDS) {
		/* The last round exchanges the middle words as the others do, but should not. */
		uint16_t second = keys[0];

		keys[0] = keys[1];
		keys[1] = second;
	}
	return fulmine_hal_hask_write(1u << stage_snps[round > 0 ? round - 1 : 0],
				      round > 0 ? IDEA_ADDENDS : IDEA_FIRST_ADDENDS, keys,
				      2 * sizeof(keys[0]));
}

static int write_round(struct expansion *state, size_t round)
{
	int error = write_addends(state, round);

	for (size_t i = 0; i < (round < ROUNDS ? 4 : 2) && error == 0; i++) {
		error = write_products(state, 1u << stage_snps[round], &multipliers[i]);
	}
	return error;
}

int fulmine_hal_hask_idea(const uint8_t *key, size_t length, bool encrypt)
{
	struct expansion state;

	if (length != KEY_SIZE) {
		return -EINVAL;
	}
	expand(state.forward, key);

	int error = fulmine_hal_hask_load(&idea);

	for (size_t round = 0; round <= ROUNDS && error == 0; round++) {
		choose_keys(&state, round, encrypt);
		error = write_round(&state, round);
	}
	fulmine_modes_wipe(&state, sizeof(state));
	return error;
}
