/* SPDX-License-Identifier: Apache-2.0 */
/*
 * All that a program can do: issue a command, and read or write one word of the bank. The file
 * that includes the programs defines these three: the core for a state machine, the HAL for a hart.
 */
#ifndef FULMINE_RECRYPTOR_PROGRAMS_ISSUER_H
#define FULMINE_RECRYPTOR_PROGRAMS_ISSUER_H

#include <stdbool.h>

#include <fulmine/recryptor/commands.h>

struct issuer;

static inline void issue(struct issuer *by, struct fulmine_recryptor_command command);
static inline uint32_t load(struct issuer *by, uint32_t row, uint32_t slice);
static inline void store(struct issuer *by, uint32_t row, uint32_t slice, uint32_t value);

#define ISSUE(by, kind, ...)                                                                       \
	issue(by, (struct fulmine_recryptor_command)FULMINE_RECRYPTOR_DO_##kind(__VA_ARGS__))

/* One command can do both, but the paper counts logic and shift apart, in its table II. */
#define LOGIC(by, banks, to, a, logic, b) ISSUE(by, COMPUTE, banks, to, a, logic, b, NONE)
#define SHIFT(by, banks, to, a, shift)    ISSUE(by, COMPUTE, banks, to, a, COPY, 0, shift)
#define CLEAR(by, banks, row)             LOGIC(by, banks, row, row, XOR, row)

#endif /* FULMINE_RECRYPTOR_PROGRAMS_ISSUER_H */
