/* SPDX-License-Identifier: Apache-2.0 */
/*
 * What the harts execute, and what it costs. A block is decoded once, and charged when it has run:
 * instruction by instruction, or all at once where that gives the same.
 */
#ifndef CORE_HARTS_H
#define CORE_HARTS_H

/* clang-format off */
#include "harts/decode.h"
#include "harts/pipeline.h"
#include "harts/cache.h"
/* clang-format on */

#define BLOCK_SLOTS 65536

#define MCAUSE_INTERRUPT 0x80000000u

enum mcause {
	MCAUSE_FETCH_MISALIGNED,
	MCAUSE_FETCH_ACCESS,
	MCAUSE_ILLEGAL,
	MCAUSE_BREAKPOINT,
	MCAUSE_LOAD_MISALIGNED,
	MCAUSE_LOAD_ACCESS,
	MCAUSE_STORE_MISALIGNED,
	MCAUSE_STORE_ACCESS,
};

/* They are the emulator's, or NULL. */
struct registers_lent {
	const uint32_t *sp;
	const uint32_t *mie;
};

struct hart {
	uint32_t pc; /* at which its last turn ended */
	struct cache cache;
	struct hazards hazards;
	bool jumped;       /* to its next instruction */
	bool arrives;      /* after a reset or a trap, at an address that the profiler must hear */
	bool may_yield;    /* it has just jumped, branched or trapped: only there does a turn end */
	uint64_t woken_at; /* when one of its lines last rose */
	uint32_t woken_by; /* the hart whose access did that, or itself */
	uint32_t reserved_at;    /* its last atomic's address, if that was lr */
	uint64_t reserved_until; /* in instructions */
	uint64_t roused_until; /* it does not sleep before it has retired this many instructions */
	uint64_t mcycle_offset;
	uint64_t minstret_offset;
};

struct turn {
	uint32_t hart; /* or FULMINE_NO_HART */
	uint64_t until;
	uint64_t rival; /* the earliest cycle of the other harts that are awake */
	uint64_t contended_until;
};

/* What the harts' accesses to the UART show of how the firmware takes keys. */
struct console {
	bool status_read; /* and no data has been moved since */
	bool polled;
	uint64_t idled_at_ns;
};

struct access {
	uint16_t slot;
	uint8_t width;
	uint8_t ignores; /* how many low bits of a granule are of no concern to it */
};

struct block {
	uint64_t key;   /* its address and count, or 0 if it must be decoded again */
	uint64_t epoch; /* while this is the feed's, the block is in the cache */
	uint32_t count;
	uint32_t end;          /* the address after it */
	uint32_t cycles;       /* but for memory, and for leaving */
	uint32_t falls_to;     /* the next address, unless its last instruction is a jump */
	uint16_t leave_cycles; /* for going anywhere else */
	uint16_t land_cycles;  /* for having jumped here */
	uint16_t access_count;
	uint32_t descent; /* how far its constant steps take the stack pointer down */
	bool chains;      /* it stays within its function, and has no wfi, division or atomic */
	bool branches;    /* it ends in a branch or a jump, and not where the emulator has cut it */
	bool jumps_first;
	uint8_t crossing;
	bool divides;
	bool contends; /* an atomic comes soon and before any jump or branch, wherever it is cut */
	bool atomic;   /* it contends, or has one */
	struct hazards hazards; /* that it leaves behind */
	uint8_t *code; /* a copy of all that it was decoded from, or NULL for a long block */
	struct access *accesses;
	struct instruction *instructions;
};

/* The hart whose turn it is. Between turns this holds nothing that a snapshot would need. */
struct feed {
	struct block *block; /* that it is in, or NULL */
	bool at_once;        /* the block met no hazard, and its landing is paid for */
	uint32_t retired;    /* otherwise, how many of the block's instructions are charged */
	struct hart_clock *clock;
	uint64_t *banks;
	uint64_t limit; /* the end of the turn, or the earlier cycle at which the emulator pauses */
	uint64_t epoch; /* changes with the cache */
	uint64_t began; /* the turn, which dates the lines that it fetches */
	struct hart *hart;
	struct console *console;
	struct block *blocks;
	const uint32_t *sp;
	const struct stack
		*stack;           /* while the pointer stays within it, there is nothing to check */
	const uint16_t *granules; /* NULL while no access can be a race */
	uint32_t operands[FULMINE_OPERAND_SLOTS];
};

/* blocks.c */
static inline struct block *block_slot(struct feed *feed, uint32_t pc)
{
	return &feed->blocks[(pc >> 1 ^ pc >> 17) % BLOCK_SLOTS];
}

static inline uint64_t block_key(uint32_t pc, uint32_t count)
{
	return (uint64_t)count << 32 | pc | 1; /* never 0 */
}

bool blocks_open(struct fulmine_chip *chip);
void blocks_close(struct fulmine_chip *chip);
/* NULL if the code is in no memory. */
struct block *block_at(struct fulmine_chip *chip, uint32_t pc, uint32_t count);

/* feed.c */
void harts_reset(struct fulmine_chip *chip);
void harts_lose_cache(struct fulmine_chip *chip);
void feed_begin_turn(struct fulmine_chip *chip, uint64_t pause_at);
/* Has the turn end by this cycle, or as soon after as it may. */
void feed_end_turn_by(struct fulmine_chip *chip, uint64_t cycle);
/* The hart meets others at a lock, so turns must be short for a while. */
void feed_contend(struct fulmine_chip *chip);
/* Charges the block up to and with its next access to this address, or all of it. */
void feed_retire_access(struct fulmine_chip *chip, uint32_t address);
void feed_retire_all(struct fulmine_chip *chip);
uint32_t feed_hart(const struct fulmine_chip *chip);
/* The instruction whose access to a register is being served, or 0 for a debugger's. */
uint32_t feed_pc(const struct fulmine_chip *chip);

#endif /* CORE_HARTS_H */
