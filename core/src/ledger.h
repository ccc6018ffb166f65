/* SPDX-License-Identifier: Apache-2.0 */
/*
 * The books. Each hart has a logical clock in cycles, and hart 0's is the run's timeline: every
 * step that it takes is charged to one account, so the accounts add up to the total. Other harts
 * and the engines overlap it, and add only energy.
 */
#ifndef CORE_LEDGER_H
#define CORE_LEDGER_H

#define MAX_ACCOUNTS     64
#define MAX_REGION_DEPTH 16
#define REGION_NAME_SIZE 32
#define PJ_PER_MW_S      1e9

/* Where energy goes. */
enum unit {
	UNIT_CORES,
	UNIT_HWCRYPT,
	UNIT_HWCE,
	UNIT_FACV,
	UNIT_RECRYPTOR,
	UNIT_HASK,
	UNIT_DMA,
	UNIT_FLASH,
	UNIT_FRAM,
	UNIT_BASE, /* leakage, FLLs and clock tree */
	UNIT_COUNT
};

/* Ways in which a run left the conditions that the papers measured. */
enum extrapolation {
	EXTRAPOLATED_SUPPLY = 1,
	EXTRAPOLATED_SLEEP = 2,
	EXTRAPOLATED_MEMORIES = 4,
};

struct account {
	char name[REGION_NAME_SIZE];
	uint64_t calls;
	uint64_t cycles;
	uint64_t instructions; /* of all harts */
	double seconds;
	double energy_pj[UNIT_COUNT];
};

struct hart_clock {
	uint64_t cycles;
	uint64_t instructions; /* the emulator's count at the last access */
	uint64_t running_since;
	bool counting; /* false until the first access after a reset */
	bool asleep;   /* between a wait that failed and the next try */
};

struct ledger {
	struct hart_clock harts[HARTS];
	struct account accounts[MAX_ACCOUNTS];
	struct account total;
	uint32_t account_count;
	uint8_t open[MAX_REGION_DEPTH];
	uint32_t depth;
	uint32_t refused; /* regions that could not be opened, whose ends are still to come */
	uint32_t suspended;
	uint32_t pacers;     /* sensors that are running */
	uint64_t idle_since; /* emulator time, or FULMINE_NEVER while hart 0 has work */
	uint32_t extrapolations;
	double standing_mw[UNIT_COUNT];
};

void ledger_open(struct fulmine_chip *chip);
void ledger_reset(struct fulmine_chip *chip);

/* These concern the hart that is making the access. */
uint64_t ledger_clock(const struct fulmine_chip *chip);
void ledger_retire(struct fulmine_chip *chip, uint64_t instructions);
void ledger_stall_until(struct fulmine_chip *chip, uint64_t cycle);
void ledger_sleep(struct fulmine_chip *chip);
void ledger_awake(struct fulmine_chip *chip);
bool ledger_suspended(const struct fulmine_chip *chip);
void ledger_spend(struct fulmine_chip *chip, enum unit unit, double picojoules);

/* What a unit draws while it does nothing, from now until this is called again, or until a reset.
 */
void ledger_standing(struct fulmine_chip *chip, enum unit unit, double milliwatts);

/* Lets time pass on hart 0's clock, in the present sleep state. */
void ledger_idle(struct fulmine_chip *chip, double seconds);

/* Books the emulator time that hart 0 has slept, up to when the time was last asked. */
void ledger_book_sleep(struct fulmine_chip *chip);

/* A cycle near the present, as seconds on the timeline. */
double ledger_seconds_at(const struct fulmine_chip *chip, uint64_t cycle);

/* Returns false if there are too many names or levels. A NULL name is refused too. */
bool ledger_begin(struct fulmine_chip *chip, const char *name);
/* Returns false if no region is open. */
bool ledger_end(struct fulmine_chip *chip);

double account_energy_pj(const struct account *account);

#endif /* CORE_LEDGER_H */
