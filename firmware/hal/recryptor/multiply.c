/* SPDX-License-Identifier: Apache-2.0 */
#include <errno.h>

#include "operands.h"

int fulmine_hal_recryptor_multiply(uint32_t degree, uint32_t *product, const uint32_t *x,
				   const uint32_t *y)
{
	uint32_t program = FULMINE_RECRYPTOR_PROGRAM_MULTIPLY_163;
	const struct fulmine_recryptor_field *field;

	while ((field = fulmine_recryptor_field(program)) != NULL && field->degree != degree) {
		program++;
	}
	if (field == NULL || (x[degree / 32] | y[degree / 32]) >> degree % 32 != 0) {
		return -EINVAL;
	}

	size_t words = FULMINE_RECRYPTOR_WORDS(degree);
	size_t first = FULMINE_RECRYPTOR_FIRST_SLICE(field->low_bank);

	/* A slice above the element's needs no clearing, as the program shifts only upwards. */
	put_words(FULMINE_RECRYPTOR_ROW(OPERAND_ROW) + first, x, words);
	put_words(FULMINE_RECRYPTOR_ROW(OPERAND_ROW + 1) + first, y, words);

	int error = fulmine_hal_recryptor_start(program);

	if (error == 0) {
		get_words(product, FULMINE_RECRYPTOR_ROW(OPERAND_ROW) + first, words);
	}
	return error;
}
