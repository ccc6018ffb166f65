/* SPDX-License-Identifier: Apache-2.0 */
#include <math.h>
#include <string.h>

#include "constants.h"
#include "core.h"

enum {
	SYSTEM,
	IDLE
};

void ledger_open(struct fulmine_chip *chip)
{
	struct ledger *ledger = &chip->state->ledger;

	strcpy(ledger->accounts[SYSTEM].name, "system");
	strcpy(ledger->accounts[IDLE].name, "idle");
	ledger->account_count = 2;
	ledger->idle_since = FULMINE_NEVER;
}

void ledger_reset(struct fulmine_chip *chip)
{
	struct ledger *ledger = &chip->state->ledger;
	uint64_t now = ledger->harts[0].cycles;

	while (ledger->depth > 0) {
		ledger_end(chip);
	}
	for (size_t hart = 0; hart < HARTS; hart++) {
		ledger->harts[hart] = (struct hart_clock){.cycles = now, .running_since = now};
	}
	ledger->refused = ledger->suspended = ledger->pacers = 0;
	ledger->idle_since = FULMINE_NEVER;
	memset(ledger->standing_mw, 0, sizeof(ledger->standing_mw));
	ledger_standing(chip, UNIT_FLASH, FLASH_IDLE_MW);
	ledger_standing(chip, UNIT_FRAM, FRAM_IDLE_MW);
}

void ledger_standing(struct fulmine_chip *chip, enum unit unit, double milliwatts)
{
	chip->state->ledger.standing_mw[unit] = milliwatts;
}

bool ledger_suspended(const struct fulmine_chip *chip)
{
	return chip->hart == 0 && chip->state->ledger.suspended > 0;
}

static struct account *current_account(struct fulmine_chip *chip)
{
	struct ledger *ledger = &chip->state->ledger;
	bool in_region = ledger->depth > 0 && !ledger_suspended(chip);

	return &ledger->accounts[in_region ? ledger->open[ledger->depth - 1] : SYSTEM];
}

static void book_energy(struct fulmine_chip *chip, struct account *account, enum unit unit,
			double picojoules)
{
	account->energy_pj[unit] += picojoules;
	chip->state->ledger.total.energy_pj[unit] += picojoules;
}

static void book_time(struct fulmine_chip *chip, struct account *account, uint64_t cycles,
		      bool idle)
{
	struct account *total = &chip->state->ledger.total;
	const struct power *power = &chip->state->power;
	double seconds = (double)cycles / power->hertz;
	double base_pj = power_standing_mw(chip, idle) * seconds * PJ_PER_MW_S;

	if (!idle) {
		base_pj += CLUSTER_PJ * power->energy_scale * (double)cycles;
	}
	account->cycles += cycles;
	account->seconds += seconds;
	total->cycles += cycles;
	total->seconds += seconds;
	book_energy(chip, account, UNIT_BASE, base_pj);
	for (enum unit unit = 0; unit < UNIT_COUNT; unit++) {
		book_energy(chip, account, unit,
			    chip->state->ledger.standing_mw[unit] * seconds * PJ_PER_MW_S);
	}
}

void ledger_spend(struct fulmine_chip *chip, enum unit unit, double picojoules)
{
	book_energy(chip, current_account(chip), unit, picojoules);
}

uint64_t ledger_clock(const struct fulmine_chip *chip)
{
	return chip->state->ledger.harts[chip->hart].cycles;
}

void ledger_retire(struct fulmine_chip *chip, uint64_t instructions)
{
	struct ledger *ledger = &chip->state->ledger;
	struct hart_clock *clock = &ledger->harts[chip->hart];
	bool suspended = ledger_suspended(chip);
	bool charged = clock->counting && instructions > clock->instructions &&
		       (suspended || !clock->asleep);
	uint64_t retired = instructions - clock->instructions;

	clock->instructions = instructions;
	clock->counting = true;
	if (!charged) {
		return;
	}

	struct account *account = current_account(chip);

	account->instructions += retired;
	ledger->total.instructions += retired;
	book_energy(chip, account, UNIT_CORES,
		    CORE_PJ * chip->state->power.energy_scale * (double)retired);
	if (chip->hart == 0) {
		book_time(chip, account, retired, false);
	}
	/*
	 * A trap lengthens the run but not hart 0's clock, as if the whole cluster stood still for
	 * it. Otherwise it would shorten the next wait, and a region's cost would depend on when
	 * the emulator happened to interrupt it.
	 */
	if (!suspended) {
		clock->cycles += retired;
	}
}

void ledger_stall_until(struct fulmine_chip *chip, uint64_t cycle)
{
	struct hart_clock *clock = &chip->state->ledger.harts[chip->hart];

	if (cycle <= clock->cycles) {
		return;
	}
	trace_hart(chip, chip->hart, clock->running_since, clock->cycles);
	if (chip->hart == 0) {
		book_time(chip, current_account(chip), cycle - clock->cycles, false);
	}
	clock->cycles = clock->running_since = cycle;
}

void ledger_sleep(struct fulmine_chip *chip)
{
	struct hart_clock *clock = &chip->state->ledger.harts[chip->hart];

	trace_hart(chip, chip->hart, clock->running_since, clock->cycles);
	clock->running_since = clock->cycles;
	if (!ledger_suspended(chip)) {
		clock->asleep = true;
	}
}

void ledger_awake(struct fulmine_chip *chip)
{
	if (!ledger_suspended(chip)) {
		chip->state->ledger.harts[chip->hart].asleep = false;
	}
}

void ledger_idle(struct fulmine_chip *chip, double seconds)
{
	struct ledger *ledger = &chip->state->ledger;
	struct hart_clock *clock = &ledger->harts[0];

	if (seconds <= 0) {
		return;
	}

	uint64_t cycles = (uint64_t)llround(seconds * chip->state->power.hertz);

	trace_hart(chip, 0, clock->running_since, clock->cycles);
	trace_power(chip);
	ledger->accounts[IDLE].calls++;
	book_time(chip, &ledger->accounts[IDLE], cycles, true);
	clock->cycles = clock->running_since = clock->cycles + cycles;
	trace_power(chip);
}

void ledger_book_sleep(struct fulmine_chip *chip)
{
	struct ledger *ledger = &chip->state->ledger;
	uint64_t now = chip->state->now_ns;

	if (ledger->idle_since < now) {
		ledger_idle(chip, (double)(now - ledger->idle_since) * 1e-9);
		ledger->idle_since = now;
	}
}

double ledger_seconds_at(const struct fulmine_chip *chip, uint64_t cycle)
{
	const struct ledger *ledger = &chip->state->ledger;
	int64_t ahead = (int64_t)(cycle - ledger->harts[0].cycles);

	return ledger->total.seconds + (double)ahead / chip->state->power.hertz;
}

static struct account *find_account(struct ledger *ledger, const char *name)
{
	for (uint32_t i = 0; i < ledger->account_count; i++) {
		if (strcmp(ledger->accounts[i].name, name) == 0) {
			return &ledger->accounts[i];
		}
	}
	if (ledger->account_count == MAX_ACCOUNTS) {
		return NULL;
	}

	struct account *account = &ledger->accounts[ledger->account_count++];

	snprintf(account->name, sizeof(account->name), "%s", name);
	return account;
}

bool ledger_begin(struct fulmine_chip *chip, const char *name)
{
	struct ledger *ledger = &chip->state->ledger;
	bool room = name != NULL && ledger->refused == 0 && ledger->depth < MAX_REGION_DEPTH;
	struct account *account = room ? find_account(ledger, name) : NULL;

	if (account == NULL) {
		ledger->refused++;
		return false;
	}
	account->calls++;
	ledger->open[ledger->depth++] = (uint8_t)(account - ledger->accounts);
	trace_region(chip, account->name);
	return true;
}

bool ledger_end(struct fulmine_chip *chip)
{
	struct ledger *ledger = &chip->state->ledger;

	if (ledger->refused > 0) {
		ledger->refused--;
	} else if (ledger->depth > 0) {
		ledger->depth--;
		trace_region(chip, NULL);
	} else {
		return false;
	}
	return true;
}

double account_energy_pj(const struct account *account)
{
	double sum = 0;

	for (size_t unit = 0; unit < UNIT_COUNT; unit++) {
		sum += account->energy_pj[unit];
	}
	return sum;
}
