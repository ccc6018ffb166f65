/* SPDX-License-Identifier: Apache-2.0 */
/* López-Dahab multiplication with reduction: the paper's algorithm 1, with a window of 4 bits. */
#ifndef FULMINE_RECRYPTOR_PROGRAMS_MULTIPLY_H
#define FULMINE_RECRYPTOR_PROGRAMS_MULTIPLY_H

#include <fulmine/recryptor/fields.h>

#include "issuer.h"

#define WINDOW_BITS 4
#define DIGITS      (1u << WINDOW_BITS)

enum multiply_row {
	TIMES_Y = FULMINE_RECRYPTOR_SCRATCH_ROW, /* T: u y mod r, for each digit u */
	TIMES_R = TIMES_Y + DIGITS,              /* T': u r, which cancels an overflow of u */
	PRODUCT = TIMES_R + DIGITS,
};

struct multiplication {
	struct issuer *by;
	uint32_t degree;
	uint32_t banks;
	uint32_t first_slice;
};

/* No digit, and no overflow of these fields, lies across two slices. */
static inline uint32_t digit_at(const struct multiplication *m, uint32_t row, uint32_t bit)
{
	return (load(m->by, row, m->first_slice + bit / 32) >> bit % 32) % DIGITS;
}

/* Steps 7 and 8. */
static inline void reduce(const struct multiplication *m, uint32_t row)
{
	uint32_t overflow = digit_at(m, row, m->degree);

	LOGIC(m->by, m->banks, row, row, XOR, TIMES_R + overflow);
}

/* Steps 1 and 2: fills a table whose entry 1 is in place. */
static inline void tabulate(const struct multiplication *m, uint32_t table)
{
	CLEAR(m->by, m->banks, table);
	for (uint32_t power = 2; power < DIGITS; power *= 2) {
		SHIFT(m->by, m->banks, table + power, table + power / 2, LS1);
		if (table == TIMES_Y) {
			reduce(m, table + power);
		}
		for (uint32_t low = 1; low < power; low++) {
			LOGIC(m->by, m->banks, table + power + low, table + power, XOR,
			      table + low);
		}
	}
}

static inline void store_modulus(const struct multiplication *m,
				 const struct fulmine_recryptor_field *field, uint32_t row)
{
	CLEAR(m->by, m->banks, row);
	for (uint32_t i = 0; i < sizeof(field->tail) / sizeof(field->tail[0]); i++) {
		store(m->by, row, m->first_slice + i, field->tail[i]);
	}
	store(m->by, row, m->first_slice + m->degree / 32, 1u << m->degree % 32);
}

/* Row `to` is written last, so it may be either factor. */
static inline void multiply(struct issuer *by, const struct fulmine_recryptor_field *field,
			    uint32_t to, uint32_t x, uint32_t y)
{
	const struct multiplication m = {
		.by = by,
		.degree = field->degree,
		.banks = FULMINE_RECRYPTOR_BANK(field->high_bank + 1) -
			 FULMINE_RECRYPTOR_BANK(field->low_bank),
		.first_slice = FULMINE_RECRYPTOR_FIRST_SLICE(field->low_bank),
	};

	store_modulus(&m, field, TIMES_R + 1);
	tabulate(&m, TIMES_R);
	LOGIC(by, m.banks, TIMES_Y + 1, y, COPY, 0);
	tabulate(&m, TIMES_Y);

	CLEAR(by, m.banks, PRODUCT);
	for (uint32_t j = (m.degree - 1) / WINDOW_BITS; j > 0; j--) {
		uint32_t digit = digit_at(&m, x, j * WINDOW_BITS);

		LOGIC(by, m.banks, PRODUCT, PRODUCT, XOR, TIMES_Y + digit);
		SHIFT(by, m.banks, PRODUCT, PRODUCT, LS4);
		reduce(&m, PRODUCT);
	}
	/* As printed, the algorithm also shifts after the last digit, which gives x y z^4. */
	LOGIC(by, m.banks, to, PRODUCT, XOR, TIMES_Y + digit_at(&m, x, 0));
}

#endif /* FULMINE_RECRYPTOR_PROGRAMS_MULTIPLY_H */
