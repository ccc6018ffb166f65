/* SPDX-License-Identifier: Apache-2.0 */
/* The state machines. They run the HAL's own programs, and lose no cycle between commands. */
#include <fulmine/recryptor/programs/start.h>

#include "bank.h"

struct issuer {
	struct bank *bank;
};

static inline void issue(struct issuer *by, struct fulmine_recryptor_command command)
{
	recryptor_execute(by->bank, command);
}

static inline uint32_t load(struct issuer *by, uint32_t row, uint32_t slice)
{
	return recryptor_load(by->bank, row, slice);
}

static inline void store(struct issuer *by, uint32_t row, uint32_t slice, uint32_t value)
{
	recryptor_store(by->bank, row, slice, value);
}

uint32_t recryptor_start(struct bank *bank, uint32_t word)
{
	return start_program(&(struct issuer){bank}, word);
}
