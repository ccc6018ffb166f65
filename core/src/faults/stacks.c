/* SPDX-License-Identifier: Apache-2.0 */
#include <inttypes.h>

#include "core.h"

void stacks_declare(struct fulmine_chip *chip, struct stack stack)
{
	struct stacks *stacks = &chip->state->faults.stacks;
	uint32_t kept = 0;

	for (uint32_t i = 0; i < stacks->count; i++) {
		const struct stack *other = &stacks->declared[i];

		if (stack.base - other->base >= other->size &&
		    other->base - stack.base >= stack.size) {
			stacks->declared[kept++] = *other;
		}
	}
	if (stack.size > 0 && kept < STACKS) {
		stacks->declared[kept++] = stack;
	}
	stacks->count = kept;
	for (uint32_t hart = 0; hart < HARTS; hart++) {
		stacks->guards[hart].stack.size = 0;
		stacks->guards[hart].is_declared = false;
	}
	/* What a stack held before is of no interest, and padding in it is read without harm. */
	races_restore(chip, stack.base, stack.size);
}

static void look_up(const struct stacks *stacks, struct guard *guard, uint32_t sp)
{
	uint32_t floor = 0, ceiling = UINT32_MAX - 1;

	for (uint32_t i = 0; i < stacks->count; i++) {
		const struct stack *stack = &stacks->declared[i];

		if (stack_holds(stack, sp)) {
			*guard = (struct guard){*stack, .is_declared = true};
			return;
		}
		if (sp <= stack->base) {
			ceiling = MIN(ceiling, stack->base);
		} else {
			floor = MAX(floor, stack->base + stack->size);
		}
	}
	/* A pointer of 0, as after a reset, is in the gap that wraps around. */
	floor = sp == 0 ? UINT32_MAX : floor;
	*guard = (struct guard){.stack = {floor, ceiling - floor}};
}

static void overflow(struct fulmine_chip *chip, const struct stack *stack, uint32_t pc, uint32_t sp)
{
	struct place place;

	place_hart(chip, feed_hart(chip), pc, &place);
	fault_note(chip, FAULT_STACK_OVERFLOW, &place,
		   "the stack at 0x%08" PRIx32 " has %" PRIu32
		   " bytes, and this frame needs %" PRIu32 " more",
		   stack->base, stack->size, stack->base - sp);
	fault_end_run(chip);
}

void stacks_after(struct fulmine_chip *chip, const struct block *block)
{
	struct stacks *stacks = &chip->state->faults.stacks;
	struct guard *guard = &stacks->guards[feed_hart(chip)];
	const struct instruction *moved = NULL;
	uint32_t sp = *chip->feed.sp;

	for (uint32_t i = 0; i < block->count; i++) {
		const struct instruction *instruction = &block->instructions[i];

		if (instruction->sp_write == SP_LOADED) {
			*guard = (struct guard){.is_switching = true};
		} else if (instruction->sp_write == SP_MOVED ||
			   (instruction->sp_write == SP_STEPPED && moved == NULL)) {
			moved = instruction;
		}
	}
	if (guard->is_declared && sp <= guard->stack.base && (moved || sp == guard->stack.base)) {
		if (sp < guard->stack.base) {
			overflow(chip, &guard->stack, moved->address, sp);
		}
	} else if (!guard->is_switching || block->branches) {
		look_up(stacks, guard, sp);
	}
}

bool stacks_admit(struct fulmine_chip *chip, const struct block *block)
{
	const struct guard *guard = &chip->state->faults.stacks.guards[feed_hart(chip)];
	uint32_t sp = *chip->feed.sp;

	/* A debugger, or a block that a trap cut short, may have switched stacks. */
	if (!guard->is_declared || sp - guard->stack.base > guard->stack.size) {
		return true;
	}
	for (uint32_t i = 0; i < block->count && block->instructions[i].sp_write <= SP_STEPPED;
	     i++) {
		sp += (uint32_t)block->instructions[i].sp_step;
		if (sp < guard->stack.base) {
			overflow(chip, &guard->stack, block->instructions[i].address, sp);
			return false;
		}
	}
	return true;
}
