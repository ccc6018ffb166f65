/* SPDX-License-Identifier: Apache-2.0 */
/* The shadow stacks, which follow calls, returns, tail calls, longjmp() and traps. */
#include "core.h"

#define CAUSE_INTERRUPT 0x80000000u

void profile_reset(struct fulmine_chip *chip)
{
	struct profile *profile = &chip->state->profile;

	memset(profile->shadows, 0, sizeof(profile->shadows));
	for (uint32_t hart = 0; hart < HARTS; hart++) {
		profile->running[hart] = hart == 0 ? 0 : MAX_THREADS + hart - 1;

		struct shadow *shadow = shadow_of(profile, hart);

		shadow->payer = hart == 0 ? PAYER_FIRST_THREAD : PAYER_WORKERS;
		shadow->node = tree_root(chip, shadow->payer);
	}
}

static void push(struct shadow *shadow, uint32_t returns_to, bool trap)
{
	if (shadow->depth == MAX_FRAMES) {
		shadow->depth = MAX_FRAMES / 2;
		memcpy(shadow->frames, shadow->frames + shadow->depth, sizeof(shadow->frames) / 2);
	}
	shadow->frames[shadow->depth++] = (struct frame){returns_to, shadow->node, trap};
}

static void unwind(struct shadow *shadow, uint32_t depth)
{
	shadow->depth = depth;
	shadow->node = shadow->frames[depth].node;
}

static void count_call(struct fulmine_chip *chip, struct shadow *shadow)
{
	struct profile *profile = &chip->state->profile;

	if (profile->nodes[shadow->node].role == ROLE_START &&
	    profile->foreign == symbols_match_flash(chip)) {
		profile->foreign = !profile->foreign;
		memset(profile->edges, 0, sizeof(profile->edges));
	}
	profile->nodes[shadow->node].calls++;
}

/*
 * A function that is jumped to stands below the one that jumped, as if called. One that is already
 * among the nodes below `floor` is gone back to, so that a loop of tail calls makes no chain.
 */
static void go_to(struct fulmine_chip *chip, struct shadow *shadow, uint32_t pc, uint16_t floor)
{
	const struct node *nodes = chip->state->profile.nodes;
	uint32_t function = tree_function_at(chip, pc);
	uint16_t at = shadow->node;

	while (at != floor && nodes[at].depth > 0 && nodes[at].function != function) {
		at = nodes[at].parent;
	}

	bool found = nodes[at].depth > 0 && nodes[at].function == function &&
		     (at != floor || at == shadow->node);

	if (found && at == shadow->node) {
		return;
	}
	shadow->node = found ? at : tree_child(chip, shadow->node, pc, false);
	if (pc == function) {
		count_call(chip, shadow);
	}
}

static uint16_t caller(const struct shadow *shadow)
{
	return shadow->depth > 0 ? shadow->frames[shadow->depth - 1].node : 0;
}

/* A return to where no call was made last: longjmp(), or a stack that was deeper than its shadow.
 */
static void return_far(struct fulmine_chip *chip, struct shadow *shadow, uint32_t pc)
{
	const struct node *nodes = chip->state->profile.nodes;
	uint32_t function = tree_function_at(chip, pc);

	for (uint32_t depth = shadow->depth; depth-- > 0;) {
		const struct frame *frame = &shadow->frames[depth];

		if (pc != function && nodes[frame->node].function == function) {
			unwind(shadow, depth);
			return;
		}
	}
	go_to(chip, shadow, pc, caller(shadow));
}

static void return_from_trap(struct fulmine_chip *chip, struct shadow *shadow, uint32_t pc)
{
	const struct symbol *symbol = symbol_at(&chip->symbols.functions, pc);
	uint32_t depth = shadow->depth;

	if (symbol != NULL && symbol->role == ROLE_THREAD_ENTRY && pc == symbol->address &&
	    chip->state->turn.hart == 0 && !chip->state->profile.foreign &&
	    (depth == 0 || shadow->frames[depth - 1].returns_to != pc)) {
		threads_begin(chip);
	}
	for (depth = shadow->depth; depth > 0 && !shadow->frames[depth - 1].trap; depth--) {
	}
	if (depth > 0) {
		unwind(shadow, depth - 1);
	} else if (chip->state->profile.nodes[shadow->node].interrupt != 0) {
		shadow->depth = 0;
		shadow->node = tree_root(chip, shadow->payer);
	}
	if (depth == 0 || shadow->frames[depth - 1].returns_to != pc) {
		go_to(chip, shadow, pc, caller(shadow));
	}
}

/* Tells the ledger if hart 0 now works for someone else. */
static inline void follow_payer(struct fulmine_chip *chip)
{
	struct profile *profile = &chip->state->profile;
	const struct shadow *shadow = shadow_of(profile, 0);
	const struct owner *owner = &chip->state->ledger.owners[0];
	uint8_t interrupt = profile->nodes[shadow->node].interrupt;
	struct owner now = {interrupt != 0 ? interrupt : shadow->payer,
			    interrupt != 0 ? INTERRUPTS_REGIONS : (uint8_t)profile->running[0]};

	if (now.payer != owner->payer || now.regions != owner->regions) {
		ledger_switch(chip, now);
	}
}

void profile_cross(struct fulmine_chip *chip, enum crossing crossing, uint32_t next, uint32_t pc)
{
	struct profile *profile = &chip->state->profile;
	uint32_t hart = chip->state->turn.hart;
	struct shadow *shadow = shadow_of(profile, hart);

	tree_charge(chip, hart);
	if (crossing == CROSSING_RETURN && profile->nodes[shadow->node].role == ROLE_SWITCH &&
	    hart == 0) {
		threads_switch(chip);
		shadow = shadow_of(profile, hart);
	}
	if (hart != 0 && pc - FULMINE_ROM_BASE < FULMINE_ROM_SIZE) {
		/* A worker that is sent back there never returns. */
		shadow->depth = 0;
		shadow->node = tree_child(chip, tree_root(chip, shadow->payer), pc, false);
	} else if (crossing == CROSSING_CALL || crossing == CROSSING_INDIRECT_CALL) {
		push(shadow, next, false);
		shadow->node =
			tree_child(chip, shadow->node, pc, crossing == CROSSING_INDIRECT_CALL);
		count_call(chip, shadow);
	} else if (crossing == CROSSING_TRAP_RETURN) {
		return_from_trap(chip, shadow, pc);
	} else if (crossing != CROSSING_JUMP && shadow->depth > 0 &&
		   shadow->frames[shadow->depth - 1].returns_to == pc) {
		unwind(shadow, shadow->depth - 1);
	} else if (crossing == CROSSING_RETURN) {
		return_far(chip, shadow, pc);
	} else {
		go_to(chip, shadow, pc, caller(shadow));
	}
	if (hart == 0) {
		follow_payer(chip);
	}
}

static const char *interrupt_name(uint32_t line)
{
	return line == FULMINE_LINE_TIMER  ? "timer"
	       : line == FULMINE_LINE_WAKE ? "software"
					   : "external";
}

/* An exception is part of its thread's work, and an interrupt of hart 0 is not. */
void profile_trap(struct fulmine_chip *chip, uint32_t cause, uint32_t pc)
{
	uint32_t hart = chip->state->turn.hart;
	struct shadow *shadow = shadow_of(&chip->state->profile, hart);

	tree_charge(chip, hart);
	push(shadow, pc, true);
	if ((cause & CAUSE_INTERRUPT) && hart == 0) {
		shadow->node = tree_root(
			chip, payer_of_interrupt(chip, interrupt_name(cause & ~CAUSE_INTERRUPT)));
		follow_payer(chip);
	}
}

void profile_arrive(struct fulmine_chip *chip, uint32_t pc)
{
	struct shadow *shadow = shadow_of(&chip->state->profile, chip->state->turn.hart);

	shadow->node = tree_child(chip, shadow->node, pc, false);
	count_call(chip, shadow);
}

uint32_t profile_backtrace(const struct fulmine_chip *chip, uint32_t hart, uint32_t *returns,
			   uint32_t most)
{
	const struct shadow *shadow = shadow_of(&chip->state->profile, hart);
	uint32_t count = MIN(most, shadow->depth);

	for (uint32_t i = 0; i < count; i++) {
		returns[i] = shadow->frames[shadow->depth - 1 - i].returns_to;
	}
	return count;
}
