/* SPDX-License-Identifier: Apache-2.0 */
/* Charges a hart for a block. It is a header of feed.c alone, so that the hot path is one function.
 */
#ifndef CORE_RETIRE_H
#define CORE_RETIRE_H

/* RISC-V promises progress to a loop of lr and sc that has at most this many instructions. */
#define RESERVED_INSTRUCTIONS 16

#define UART_LINE_STATUS (FULMINE_UART_BASE + 0x14)

/* The cluster's own registers lie in the megabyte from here. */
#define CLUSTER_REGISTERS (FULMINE_LEDGER_BASE & ~0xfffffu)

static inline struct fulmine_chip *chip_of(struct feed *feed)
{
	return (struct fulmine_chip *)((char *)feed - offsetof(struct fulmine_chip, feed));
}

/* Code and constants in the flash window stand for what the silicon would keep in L2. */
static inline uint32_t latency_of(uint32_t address)
{
	if (address >= FULMINE_L2_BASE) {
		return L2_CYCLES;
	}
	if (address - FULMINE_DEMUX_BASE < FULMINE_DEMUX_SIZE) {
		return 0;
	}
	return address - CLUSTER_REGISTERS < 0x100000 ? CLUSTER_REGISTER_CYCLES
						      : SOC_REGISTER_CYCLES;
}

/* To send, firmware reads the status once for each byte. If it reads it twice, it seeks keys. */
static void watch_console(struct console *console, uint32_t address)
{
	console->polled |= console->status_read && address == UART_LINE_STATUS;
	console->status_read = address == UART_LINE_STATUS;
}

/* Returns the cycles that it waits for one word. */
static inline uint32_t reach(struct feed *feed, uint32_t address)
{
	uint32_t unaliased = address & ~(FULMINE_L1_ALIAS_BASE - FULMINE_L1_BASE);

	if (unaliased - FULMINE_L1_BASE < FULMINE_L1_SIZE) {
		feed->banks[address / 4 % L1_BANKS]++;
		return 0;
	}

	uint32_t latency = latency_of(address);

	if (address - FULMINE_UART_BASE < FULMINE_UART_SIZE) {
		watch_console(feed->console, address);
	}
	feed->clock->spent[CAUSE_L2] += latency;
	feed->clock->far_words += latency >= L2_CYCLES;
	return latency;
}

static inline uint32_t access_cycles(struct feed *feed, uint32_t address, uint32_t width)
{
	uint32_t cycles = reach(feed, address);

	if (__builtin_expect(address % 4 + width > 4, false)) {
		cycles += SECOND_WORD_CYCLES + reach(feed, address + 4);
	}
	return cycles;
}

static void fetch(struct feed *feed, uint32_t line)
{
	if (!cache_holds(&feed->hart->cache, line)) {
		cache_fill(&feed->hart->cache, line, feed->began);
		feed->epoch++;
		clock_spend(feed->clock, CAUSE_FETCH, REFILL_CYCLES);
		feed->clock->far_words += CACHE_LINE_BYTES / 4;
	}
}

static uint32_t operand_cycles(struct feed *feed, const struct instruction *instruction)
{
	uint32_t operand = feed->operands[FULMINE_OPERAND_SLOT(instruction->address)];

	switch (instruction->kind) {
	case KIND_LOAD:
	case KIND_STORE:
		return access_cycles(feed, operand, instruction->width);
	case KIND_ATOMIC:
		return reach(feed, operand) + (instruction->cycles > 1 ? reach(feed, operand) : 0);
	case KIND_DIVIDE:
	case KIND_DIVIDE_SIGNED:
		return pipeline_divide(instruction, operand);
	default:
		return 0;
	}
}

/* Charges the block's instructions before this index, one by one. */
static void retire(struct feed *feed, uint32_t end)
{
	struct hart *hart = feed->hart;
	uint32_t fetched = 0;

	if (feed->at_once) {
		/* The block before left no hazard, and the landing is paid for. */
		feed->at_once = false;
		feed->retired = 0;
		hart->hazards = (struct hazards){0};
		hart->jumped = false;
	}
	if (feed->granules != NULL && feed->retired < end) {
		races_check(chip_of(feed), &feed->block->instructions[feed->retired],
			    end - feed->retired);
	}
	for (; feed->retired < end; feed->retired++) {
		const struct instruction *instruction = &feed->block->instructions[feed->retired];
		uint32_t last_line =
			(instruction->address + instruction->size - 1) / CACHE_LINE_BYTES;

		if (last_line != fetched) {
			fetch(feed, instruction->address / CACHE_LINE_BYTES);
			fetch(feed, fetched = last_line);
		}

		uint32_t cycles = pipeline_issue(&hart->hazards, instruction) +
				  (hart->jumped ? pipeline_land(instruction) : 0) +
				  operand_cycles(feed, instruction);

		feed->clock->cycles += cycles;
		feed->clock->spent[CAUSE_WORK]++;
		hart->jumped = hart->may_yield = false;
		if (instruction->kind == KIND_ATOMIC) {
			hart->reserved_at = instruction->reserves ? instruction->address : 0;
			hart->reserved_until =
				feed->clock->spent[CAUSE_WORK] + RESERVED_INSTRUCTIONS;
		}
	}
}

static __attribute__((noinline)) void fetch_block(struct feed *feed, struct block *block)
{
	const struct instruction *last = &block->instructions[block->count - 1];
	uint32_t first = block->instructions->address / CACHE_LINE_BYTES;
	uint32_t end = (last->address + last->size - 1) / CACHE_LINE_BYTES;

	for (uint32_t line = first; line <= end; line++) {
		fetch(feed, line);
	}
	/* A longer block may have pushed its own beginning out. */
	if (end - first < CACHE_SETS) {
		block->epoch = feed->epoch;
	}
}

static inline void watch_block(struct feed *feed, const struct block *block)
{
	uint32_t claims = 0;

	for (uint32_t i = 0; i < block->access_count; i++) {
		const struct access *access = &block->accesses[i];

		claims |=
			feed->granules[granule_of(feed->operands[access->slot])] >> access->ignores;
	}
	if (__builtin_expect(claims != 0, false)) {
		races_check(chip_of(feed), block->instructions, block->count);
	}
}

static inline void fetch_and_watch(struct feed *feed, struct block *block)
{
	if (block->epoch != feed->epoch) {
		fetch_block(feed, block);
	}
	if (feed->granules != NULL) {
		watch_block(feed, block);
	}
}

/* Charges a fetched block but for its divisions, as retire() would. Returns the hart's cycle. */
static inline uint64_t retire_at_once(struct feed *feed, const struct block *block)
{
	struct hart_clock *clock = feed->clock;
	uint64_t *banks = feed->banks;
	const struct access *end = block->accesses + block->access_count;
	uint32_t cycles = block->cycles;
	uint32_t in_l2 = 0;

	for (const struct access *access = block->accesses; access < end; access++) {
		uint32_t address = feed->operands[access->slot];
		uint32_t unaligned = address & (access->width - 1);

		if ((address & -FULMINE_L1_SIZE) + unaligned == FULMINE_L1_BASE) {
			banks[address / 4 % L1_BANKS]++;
		} else if (address >= FULMINE_L2_BASE && !unaligned) {
			in_l2++;
		} else {
			cycles += access_cycles(feed, address, access->width);
		}
	}
	if (in_l2 > 0) {
		clock->spent[CAUSE_L2] += in_l2 * L2_CYCLES;
		clock->far_words += in_l2;
	}
	clock->spent[CAUSE_WORK] += block->count;
	return clock->cycles + cycles + in_l2 * L2_CYCLES;
}

static void retire_rest(struct feed *feed)
{
	struct block *block = feed->block;

	if (!feed->at_once) {
		retire(feed, block->count);
		return;
	}
	fetch_and_watch(feed, block);

	uint64_t cycles = retire_at_once(feed, block);

	for (uint32_t i = 0; block->divides && i < block->count; i++) {
		if (block->instructions[i].width == 0) {
			cycles += operand_cycles(feed, &block->instructions[i]);
		}
	}
	feed->clock->cycles = cycles;
	feed->hart->hazards = block->hazards;
	feed->hart->jumped = feed->hart->may_yield = feed->at_once = false;
	feed->retired = block->count;
}

#endif /* CORE_RETIRE_H */
