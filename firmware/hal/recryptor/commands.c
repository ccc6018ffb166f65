/* SPDX-License-Identifier: Apache-2.0 */
/* Writes to the decoder, and programs by a state machine or by the hart. */
#include <errno.h>

#include <fulmine/recryptor/programs/start.h>

#include "operands.h"

#define ERROR (FULMINE_HAL_RECRYPTOR_BASE + FULMINE_RECRYPTOR_ERROR)

static inline void issue(struct issuer *by, struct fulmine_recryptor_command command)
{
	(void)by;
	fulmine_hal_write(FULMINE_HAL_RECRYPTOR_BASE + command.offset, command.word);
}

static inline uint32_t load(struct issuer *by, uint32_t row, uint32_t slice)
{
	(void)by;
	return FULMINE_RECRYPTOR_ROW(row)[slice];
}

static inline void store(struct issuer *by, uint32_t row, uint32_t slice, uint32_t value)
{
	(void)by;
	FULMINE_RECRYPTOR_ROW(row)[slice] = value;
}

/* A pointer, so that only an image that asks for the hart's programs holds them. */
static uint32_t (*start_on_hart)(struct issuer *by, uint32_t word);

void fulmine_hal_recryptor_use_state_machines(bool use)
{
	start_on_hart = use ? NULL : start_program;
}

/* False for a command that is refused before it reaches the decoder. */
static inline bool submit(struct fulmine_recryptor_command command)
{
	if (command.offset < FULMINE_RECRYPTOR_COMPUTE ||
	    command.offset > FULMINE_RECRYPTOR_START || command.offset % 4 != 0) {
		return false;
	}
	if (command.offset == FULMINE_RECRYPTOR_START && start_on_hart != NULL) {
		return start_on_hart(NULL, command.word) == FULMINE_RECRYPTOR_ERROR_NONE;
	}
	issue(NULL, command);
	return true;
}

static inline int finish(bool submitted, bool has_operands)
{
	uint32_t code = fulmine_hal_read(ERROR);

	if (code == FULMINE_RECRYPTOR_ERROR_NONE) {
		return submitted ? 0 : -EINVAL;
	}
	fulmine_hal_write(ERROR, 0);
	if (code != FULMINE_RECRYPTOR_ERROR_OFF) {
		return -EINVAL;
	}
	/* They may be secret, and only an engine that was on wipes them. */
	if (has_operands) {
		fulmine_hal_recryptor_power(true);
		fulmine_hal_recryptor_power(false);
	}
	return -EPERM;
}

int fulmine_hal_recryptor_run(const struct fulmine_recryptor_command *commands, size_t count)
{
	size_t done = 0;

	while (done < count && submit(commands[done])) {
		done++;
	}
	return finish(done == count, false);
}

int fulmine_hal_recryptor_start(uint32_t program)
{
	struct fulmine_recryptor_command start =
		FULMINE_RECRYPTOR_DO_START(program, OPERAND_ROW, OPERAND_ROW, OPERAND_ROW + 1);

	return finish(submit(start), true);
}
