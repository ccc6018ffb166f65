/* SPDX-License-Identifier: Apache-2.0 */
/* Follows the running hart from block to block, and says where its turn ends. */
#include <string.h>

#include "core.h"
#include "harts/retire.h"

void harts_reset(struct fulmine_chip *chip)
{
	struct chip_state *state = chip->state;

	for (uint32_t hart = 0; hart < HARTS; hart++) {
		state->harts[hart] = (struct hart){
			.arrives = true,
			.pc = FULMINE_ROM_BASE,
			.woken_by = hart,
			.mcycle_offset = -state->clock.harts[hart].cycles,
			.minstret_offset = -state->clock.harts[hart].spent[CAUSE_WORK],
		};
	}
	state->console = (struct console){.idled_at_ns = clock_ns_at(chip, state->clock.now)};
	state->turn = (struct turn){.hart = FULMINE_NO_HART};
	chip->feed.block = NULL;
	chip->feed.at_once = false;
	profile_reset(chip);
}

void harts_lose_cache(struct fulmine_chip *chip)
{
	for (uint32_t hart = 0; hart < HARTS; hart++) {
		memset(&chip->state->harts[hart].cache, 0, sizeof(struct cache));
	}
	chip->feed.epoch++;
}

uint32_t *fulmine_chip_operands(struct fulmine_chip *chip)
{
	return chip->feed.operands;
}

void fulmine_chip_lend_registers(struct fulmine_chip *chip, uint32_t hart, const uint32_t *sp,
				 const uint32_t *mie)
{
	chip->registers[hart] = (struct registers_lent){sp, mie};
	if (hart == chip->state->turn.hart) {
		chip->feed.sp = sp;
	}
}

uint32_t feed_hart(const struct fulmine_chip *chip)
{
	return (uint32_t)(chip->feed.hart - chip->state->harts);
}

uint32_t feed_pc(const struct fulmine_chip *chip)
{
	const struct feed *feed = &chip->feed;

	return chip->by_debugger || feed->block == NULL || feed->at_once || feed->retired == 0
		       ? 0
		       : feed->block->instructions[feed->retired - 1].address;
}

void feed_begin_turn(struct fulmine_chip *chip, uint64_t pause_at)
{
	static const uint32_t no_sp;
	struct chip_state *state = chip->state;
	struct feed *feed = &chip->feed;

	chip->hart = state->turn.hart;
	feed->hart = &state->harts[chip->hart];
	feed->console = &state->console;
	feed->clock = &state->clock.harts[chip->hart];
	feed->banks = state->banks.masters[chip->hart].counted;
	feed->limit = MIN(state->turn.until, pause_at);
	feed->began = state->clock.now;
	feed->sp = chip->registers[chip->hart].sp != NULL ? chip->registers[chip->hart].sp : &no_sp;
	feed->stack = &state->faults.stacks.guards[chip->hart].stack;
	races_sweep(chip);
	feed->epoch++;
}

void feed_end_turn_by(struct fulmine_chip *chip, uint64_t cycle)
{
	chip->state->turn.until = MIN(chip->state->turn.until, cycle);
	chip->feed.limit = MIN(chip->feed.limit, cycle);
}

void feed_contend(struct fulmine_chip *chip)
{
	struct turn *turn = &chip->state->turn;

	if (turn->rival != FULMINE_NEVER) {
		turn->contended_until = clock_cycle(chip) + CONTENTION_CYCLES;
		feed_end_turn_by(chip, turn->rival + CONTENDED_TURN_CYCLES);
	}
}

static void drop_block(struct feed *feed)
{
	feed->block = NULL;
	feed->at_once = false;
}

/* No turn ends on the way to sc: on Renode, harts would take each other's reservation for ever. */
static bool holds_reservation(const struct feed *feed, uint32_t pc)
{
	return pc - feed->hart->reserved_at - 1 < 4 * RESERVED_INSTRUCTIONS &&
	       feed->clock->spent[CAUSE_WORK] < feed->hart->reserved_until;
}

static inline bool jumps_to(const struct block *block, uint32_t pc)
{
	return block->branches & (pc != block->falls_to);
}

/* The block has been charged for, but for going on at `pc`. */
static void leave(struct feed *feed, uint32_t pc)
{
	const struct block *block = feed->block;
	struct hart *hart = feed->hart;

	if (!stack_holds(feed->stack, *feed->sp)) {
		stacks_after(chip_of(feed), block);
	}
	hart->may_yield = block->branches && !holds_reservation(feed, pc);
	hart->jumped = jumps_to(block, pc);
	hart->hazards = feed->at_once ? block->hazards : hart->hazards;
	feed->clock->cycles += hart->jumped ? block->leave_cycles : 0;
	drop_block(feed);
}

static void finish_block(struct fulmine_chip *chip, uint32_t pc)
{
	struct feed *feed = &chip->feed;
	const struct block *block = feed->block;

	if (block == NULL || chip->run != RUN_GOES_ON) {
		drop_block(feed);
		return;
	}
	retire_rest(feed);
	leave(feed, pc);
	if (block->crossing != CROSSING_NONE && feed->hart->jumped) {
		profile_cross(chip, block->crossing, block->end, pc);
	}
	if (block->instructions[block->count - 1].kind == KIND_WFI) {
		ledger_sleep(chip, chip->state->turn.hart);
	}
}

/* Atomics take effect in the order of the timeline, so the hart lets earlier ones catch up. */
static bool yields_to_rival(struct fulmine_chip *chip)
{
	if (chip->feed.clock->cycles > chip->state->turn.rival) {
		feed_end_turn_by(chip, 0);
		return true;
	}
	feed_contend(chip);
	return false;
}

/* Any instruction may have to wait for a load, but only a jump for another result. */
static inline bool fits_at_once(const struct block *block, struct hazards met)
{
	return !block->atomic && met.loaded == 0 && (met.fresh == 0 || !block->jumps_first);
}

static bool begin_block(struct fulmine_chip *chip, uint32_t pc, uint32_t count)
{
	struct feed *feed = &chip->feed;
	struct hart *hart = feed->hart;

	if (hart->arrives && chip->run == RUN_GOES_ON) {
		hart->arrives = false;
		profile_arrive(chip, pc);
	}
	if (chip->run != RUN_GOES_ON || feed->clock->asleep ||
	    (hart->may_yield && feed->clock->cycles >= feed->limit)) {
		return false;
	}

	struct block *block = block_at(chip, pc, count);

	if (block == NULL) {
		return true;
	}
	if (block->contends && hart->may_yield && yields_to_rival(chip)) {
		return false;
	}
	if (!stack_holds(feed->stack, *feed->sp - block->descent) && !stacks_admit(chip, block)) {
		return false;
	}
	feed->block = block;
	feed->retired = 0;
	if (fits_at_once(block, hart->hazards)) {
		feed->at_once = true;
		feed->clock->cycles += hart->jumped ? block->land_cycles : 0;
	}
	return true;
}

static __attribute__((noinline)) bool enter_slowly(struct fulmine_chip *chip, uint32_t pc,
						   uint32_t count, bool retired)
{
	if (retired) {
		leave(&chip->feed, pc);
	} else {
		finish_block(chip, pc);
	}
	return begin_block(chip, pc, count);
}

/* Most blocks take this path alone, which makes it the hottest code of a run. */
static inline __attribute__((always_inline)) bool chain(struct fulmine_chip *chip, uint32_t pc,
							uint32_t count)
{
	struct feed *feed = &chip->feed;
	const struct block *block = feed->block;
	uint64_t cycles = retire_at_once(feed, block);
	struct block *next = block_slot(feed, pc);
	uint32_t jumped = -(uint32_t)jumps_to(block, pc);
	uint64_t left_at = cycles + (jumped & block->leave_cycles);

	if (next->key != block_key(pc, count) || !fits_at_once(next, block->hazards) ||
	    left_at >= feed->limit || !stack_holds(feed->stack, *feed->sp - next->descent)) {
		feed->clock->cycles = cycles;
		return enter_slowly(chip, pc, count, true);
	}
	feed->clock->cycles = left_at + (jumped & next->land_cycles);
	feed->block = next;
	return true;
}

/* It stands apart, so that the common case needs no registers for its calls. */
static __attribute__((noinline)) bool fetch_and_chain(struct fulmine_chip *chip, uint32_t pc,
						      uint32_t count)
{
	fetch_and_watch(&chip->feed, chip->feed.block);
	return chain(chip, pc, count);
}

bool fulmine_chip_enter(struct fulmine_chip *chip, uint32_t pc, uint32_t count)
{
	const struct feed *feed = &chip->feed;

	if (!feed->at_once || !feed->block->chains) {
		return enter_slowly(chip, pc, count, false);
	}
	if (feed->block->epoch != feed->epoch || feed->granules != NULL) {
		return fetch_and_chain(chip, pc, count);
	}
	return chain(chip, pc, count);
}

void fulmine_chip_leave_block(struct fulmine_chip *chip, uint32_t pc)
{
	struct feed *feed = &chip->feed;

	for (uint32_t i = 0; feed->block != NULL && i < feed->block->count; i++) {
		if (feed->block->instructions[i].address == pc && chip->run == RUN_GOES_ON) {
			retire(feed, i);
			feed->clock->cycles += feed->hart->jumped ? feed->block->land_cycles : 0;
			feed->hart->jumped = feed->hart->may_yield = false;
			drop_block(feed);
		}
	}
}

void fulmine_chip_trap(struct fulmine_chip *chip, uint32_t cause, uint32_t pc)
{
	struct feed *feed = &chip->feed;

	if (!(cause & MCAUSE_INTERRUPT) && cause > MCAUSE_FETCH_ACCESS) {
		fulmine_chip_leave_block(chip, pc);
	}
	finish_block(chip, pc);
	if (chip->run == RUN_GOES_ON) {
		traps_take(chip, cause, pc);
		profile_trap(chip, cause, pc);
		feed->hart->arrives = true;
		feed->clock->cycles += TRAP_CYCLES;
		feed->hart->hazards = (struct hazards){0};
		feed->hart->jumped = feed->hart->may_yield = true;
	}
}

void fulmine_chip_end_turn(struct fulmine_chip *chip, uint32_t pc)
{
	finish_block(chip, pc);
	if (chip->feed.hart != NULL) {
		chip->feed.hart->pc = pc;
	}
}

void feed_retire_access(struct fulmine_chip *chip, uint32_t address)
{
	struct feed *feed = &chip->feed;
	const struct block *block = feed->block;

	for (uint32_t i = feed->at_once ? 0 : feed->retired; block != NULL && i < block->count;
	     i++) {
		const struct instruction *instruction = &block->instructions[i];

		if (instruction->width > 0 &&
		    feed->operands[FULMINE_OPERAND_SLOT(instruction->address)] == address) {
			retire(feed, i + 1);
			return;
		}
	}
}

void feed_retire_all(struct fulmine_chip *chip)
{
	if (chip->feed.block != NULL) {
		retire_rest(&chip->feed);
	}
}
