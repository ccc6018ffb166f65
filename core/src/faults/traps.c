/* SPDX-License-Identifier: Apache-2.0 */
/* A trap is a fault only once its handler gives up, or cannot run. */
#include <inttypes.h>

#include <fulmine/regs/soc.h>

#include "core.h"

#define MUST_ALIGN "is not aligned, as it must be for an atomic or a register"
#define NO_HANDLER ", and the hart cannot execute its trap handler"

static const struct exception {
	enum fault_kind kind;
	const char *access; /* followed by its address */
	const char *text;
} exceptions[] = {
	[MCAUSE_FETCH_MISALIGNED] = {FAULT_MISALIGNED, NULL, "a jump to a misaligned address"},
	[MCAUSE_FETCH_ACCESS] = {FAULT_ACCESS, NULL, "a jump to where no code can be"},
	[MCAUSE_ILLEGAL] = {FAULT_ILLEGAL_INSTRUCTION, NULL, "the hart has no such instruction"},
	[MCAUSE_BREAKPOINT] = {FAULT_BREAKPOINT, NULL, "an ebreak, as from __builtin_trap()"},
	[MCAUSE_LOAD_MISALIGNED] = {FAULT_MISALIGNED, "a load from", MUST_ALIGN},
	[MCAUSE_LOAD_ACCESS] = {FAULT_ACCESS, "a load from", "nothing answers"},
	[MCAUSE_STORE_MISALIGNED] = {FAULT_MISALIGNED, "a store to", MUST_ALIGN},
	[MCAUSE_STORE_ACCESS] = {FAULT_ACCESS, "a store to", "nothing answers"},
};

static void note(struct fulmine_chip *chip, const struct trap *trap, const char *sequel)
{
	static const struct exception call = {FAULT_ILLEGAL_INSTRUCTION, NULL,
					      "an ecall that nothing serves"};
	const struct exception *exception =
		trap->cause < ARRAY_SIZE(exceptions) ? &exceptions[trap->cause] : &call;

	if (exception->access == NULL) {
		fault_note(chip, exception->kind, &trap->place, "%s%s", exception->text, sequel);
	} else if (exception->kind == FAULT_ACCESS && room_at(trap->address) > 0) {
		/* Renode does not say which address the PMP has refused. */
		fault_note(chip, FAULT_ACCESS, &trap->place, "%s protected memory%s",
			   exception->access, sequel);
	} else {
		fault_note(chip, exception->kind, &trap->place, "%s 0x%08" PRIx32 ", %s %s%s",
			   exception->access, trap->address,
			   exception->kind == FAULT_ACCESS ? "where" : "which", exception->text,
			   sequel);
	}
}

void traps_take(struct fulmine_chip *chip, uint32_t cause, uint32_t pc)
{
	struct faults *faults = &chip->state->faults;
	struct trap *trap = &faults->traps[feed_hart(chip)];
	uint64_t work = chip->feed.clock->spent[CAUSE_WORK];
	bool is_exception = !(cause & MCAUSE_INTERRUPT);
	/* It is in the first instruction of the last one's handler. */
	bool is_nested = is_exception && trap->taken && trap->work == work;

	if (!is_nested || !trap->is_exception) {
		trap->taken = true;
		trap->is_exception = is_exception;
		trap->cause = cause;
		trap->address = chip->feed.operands[FULMINE_OPERAND_SLOT(pc)];
		trap->work = work;
		if (is_exception) {
			place_hart(chip, feed_hart(chip), pc, &trap->place);
		}
	}
	if (is_nested && pc == trap->last_pc) {
		note(chip, trap, NO_HANDLER);
	}
	trap->last_pc = pc;
	/* A handler that has given up may trap again while it says so. */
	if (is_exception && faults->first.kind != FAULT_NONE) {
		fault_end_run(chip);
	}
}

void traps_give_up(struct fulmine_chip *chip, uint32_t reason)
{
	const struct trap *trap = &chip->state->faults.traps[chip->hart];

	if (!trap->is_exception) {
		return;
	}
	if (reason == FULMINE_SOC_FAILURE_STACK) {
		fault_note(chip, FAULT_STACK_OVERFLOW, &trap->place,
			   "the firmware's own check found its stack overrun");
	} else {
		note(chip, trap, "");
	}
}
