/* SPDX-License-Identifier: Apache-2.0 */
#include <string.h>

#include <fulmine/regs/ledger.h>

#include "core.h"

struct latches {
	uint32_t cycles[HARTS];
	uint32_t energy[HARTS];
	uint32_t elapsed[HARTS];
	uint64_t region_pj;
	char region_name[REGION_NAME_SIZE];
};

static uint32_t latch(uint64_t value, uint32_t *high)
{
	*high = (uint32_t)(value >> 32);
	return (uint32_t)value;
}

static bool ledger_read(struct device *device, uint32_t offset, uint32_t *value)
{
	struct fulmine_chip *chip = device->chip;
	struct latches *latches = device->state;
	uint32_t hart = chip->hart;

	switch (offset) {
	case FULMINE_LEDGER_CYCLES(0):
		*value = latch(clock_cycle(chip), &latches->cycles[hart]);
		return true;
	case FULMINE_LEDGER_CYCLES(1):
		*value = latches->cycles[hart];
		return true;
	case FULMINE_LEDGER_ENERGY(0):
		ledger_book(chip);
		*value = latch((uint64_t)account_energy_pj(&chip->state->ledger.total),
			       &latches->energy[hart]);
		return true;
	case FULMINE_LEDGER_ENERGY(1):
		*value = latches->energy[hart];
		return true;
	case FULMINE_LEDGER_ELAPSED(0):
		ledger_book(chip);
		*value = latch((uint64_t)(chip->state->ledger.total.seconds * 1e6),
			       &latches->elapsed[hart]);
		return true;
	case FULMINE_LEDGER_ELAPSED(1):
		*value = latches->elapsed[hart];
		return true;
	case FULMINE_LEDGER_REGION_ENERGY(0):
		*value = (uint32_t)latches->region_pj;
		return true;
	case FULMINE_LEDGER_REGION_ENERGY(1):
		*value = (uint32_t)(latches->region_pj >> 32);
		return true;
	default:
		offset -= FULMINE_LEDGER_REGION_NAME(0);
		if (offset > REGION_NAME_SIZE - sizeof(*value)) {
			return false;
		}
		memcpy(value, latches->region_name + offset, sizeof(*value));
		return true;
	}
}

static void select_region(struct device *device, uint32_t number)
{
	static const struct account none;
	const struct ledger *ledger = &device->chip->state->ledger;
	const struct account *account =
		number < ledger->account_count ? &ledger->accounts[number] : &none;
	struct latches *latches = device->state;

	ledger_book(device->chip);
	latches->region_pj = (uint64_t)account_energy_pj(account);
	memcpy(latches->region_name, account->name, REGION_NAME_SIZE);
}

static void begin(struct device *device, uint32_t address)
{
	char name[REGION_NAME_SIZE] = "";

	memory_read(device->chip, address, name, MIN(room_at(address), sizeof(name)));

	size_t length = strnlen(name, sizeof(name));

	/* Names end up in JSON and on terminals. */
	for (size_t i = 0; i < length; i++) {
		if (name[i] < ' ' || name[i] > '~' || name[i] == '"' || name[i] == '\\') {
			name[i] = '?';
		}
	}

	const char *refusal = ledger_begin(device->chip, name);

	if (refusal != NULL) {
		guest_error(device, "%s", refusal);
	}
}

static bool ledger_write(struct device *device, uint32_t offset, uint32_t value)
{
	struct fulmine_chip *chip = device->chip;
	struct regions *regions = ledger_regions(chip);

	if (chip->hart != 0) {
		guest_error(device, "only hart 0 may write");
		return true;
	}
	switch (offset) {
	case FULMINE_LEDGER_BEGIN:
		if (regions->suspended == 0) {
			begin(device, value);
		}
		return true;
	case FULMINE_LEDGER_END:
		if (regions->suspended == 0 && !ledger_end(chip)) {
			guest_error(device, "no region is open");
		}
		return true;
	case FULMINE_LEDGER_SUSPEND:
		ledger_book(chip);
		regions->suspended++;
		return true;
	case FULMINE_LEDGER_RESUME:
		ledger_book(chip);
		regions->suspended -= regions->suspended > 0;
		return true;
	case FULMINE_LEDGER_SELECT:
		select_region(device, value);
		return true;
	default:
		return false;
	}
}

const struct device_type ledger_device = {
	.state_size = sizeof(struct latches),
	.read = ledger_read,
	.write = ledger_write,
};
