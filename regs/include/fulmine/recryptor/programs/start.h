/* SPDX-License-Identifier: Apache-2.0 */
/* What a write to START means. No program's length depends on the data. */
#ifndef FULMINE_RECRYPTOR_PROGRAMS_START_H
#define FULMINE_RECRYPTOR_PROGRAMS_START_H

#include "aes.h"
#include "keccak.h"
#include "multiply.h"

/* Returns a FULMINE_RECRYPTOR_ERROR_*, and issues nothing unless that is NONE. */
static inline uint32_t start_program(struct issuer *by, uint32_t word)
{
	uint32_t program = FULMINE_RECRYPTOR_GET(START_PROGRAM, word);
	uint32_t to = FULMINE_RECRYPTOR_GET(START_TO, word);
	uint32_t a = FULMINE_RECRYPTOR_GET(START_A, word);
	uint32_t b = FULMINE_RECRYPTOR_GET(START_B, word);
	uint32_t last_of_a = program == FULMINE_RECRYPTOR_PROGRAM_KECCAK ? a + KECCAK_SIDE - 1 : a;
	const struct fulmine_recryptor_field *field = fulmine_recryptor_field(program);

	if (to >= FULMINE_RECRYPTOR_SCRATCH_ROW || last_of_a >= FULMINE_RECRYPTOR_SCRATCH_ROW ||
	    b >= FULMINE_RECRYPTOR_SCRATCH_ROW) {
		return FULMINE_RECRYPTOR_ERROR_ROW;
	}
	if (program == FULMINE_RECRYPTOR_PROGRAM_AES_EXPAND) {
		aes_expand(by, a);
	} else if (program == FULMINE_RECRYPTOR_PROGRAM_AES_ENCRYPT) {
		aes_encrypt(by, to, a);
	} else if (program == FULMINE_RECRYPTOR_PROGRAM_AES_DECRYPT) {
		aes_decrypt(by, to, a);
	} else if (program == FULMINE_RECRYPTOR_PROGRAM_KECCAK) {
		keccak(by, a);
	} else if (field != NULL) {
		multiply(by, field, to, a, b);
	} else {
		return FULMINE_RECRYPTOR_ERROR_COMMAND;
	}
	return FULMINE_RECRYPTOR_ERROR_NONE;
}

#endif /* FULMINE_RECRYPTOR_PROGRAMS_START_H */
