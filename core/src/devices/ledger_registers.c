/* SPDX-License-Identifier: Apache-2.0 */
#include <string.h>

#include <fulmine/regs/ledger.h>

#include "core.h"

struct latches {
	uint32_t cycles[HARTS];
	uint32_t energy[HARTS];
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

	ledger_awake(chip);
	switch (offset) {
	case FULMINE_LEDGER_CYCLES(0):
		*value = latch(ledger_clock(chip), &latches->cycles[hart]);
		return true;
	case FULMINE_LEDGER_CYCLES(1):
		*value = latches->cycles[hart];
		return true;
	case FULMINE_LEDGER_ENERGY(0):
		*value = latch((uint64_t)account_energy_pj(&chip->state->ledger.total),
			       &latches->energy[hart]);
		return true;
	case FULMINE_LEDGER_ENERGY(1):
		*value = latches->energy[hart];
		return true;
	default:
		return false;
	}
}

/* The bytes from this address to the end of its memory. */
static uint32_t room_at(uint32_t address)
{
	return in_l1(address, 1)   ? FULMINE_L1_BASE + FULMINE_L1_SIZE - address
	       : in_l2(address, 1) ? FULMINE_L2_BASE + FULMINE_L2_SIZE - address
	       : within(address, 1, FULMINE_FLASH_BASE, FULMINE_FLASH_SIZE)
		       ? FULMINE_FLASH_BASE + FULMINE_FLASH_SIZE - address
		       : 0;
}

static void begin(struct device *device, uint32_t address)
{
	char name[REGION_NAME_SIZE] = "";

	memory_read(device->chip, address, name, MIN(room_at(address), sizeof(name)));

	size_t length = strnlen(name, sizeof(name));
	bool valid = length > 0 && length < sizeof(name);

	/* Names end up in JSON and on terminals. */
	for (size_t i = 0; i < length; i++) {
		if (name[i] < ' ' || name[i] > '~' || name[i] == '"' || name[i] == '\\') {
			name[i] = '?';
		}
	}
	if (!ledger_begin(device->chip, valid ? name : NULL)) {
		guest_error(device, "%s",
			    valid ? "too many regions, or nested too deep"
				  : "a region's name must have 1 to 31 bytes");
	}
}

static void set_idle(struct fulmine_chip *chip, bool idle)
{
	struct ledger *ledger = &chip->state->ledger;

	if (ledger->idle_since != FULMINE_NEVER) {
		chip_now_ns(chip);
		ledger_book_sleep(chip);
	}
	idle = idle && ledger->depth == 0 && ledger->pacers == 0 && !ledger->harts[0].asleep;
	ledger->idle_since = idle ? chip_now_ns(chip) : FULMINE_NEVER;
}

static bool ledger_write(struct device *device, uint32_t offset, uint32_t value)
{
	struct fulmine_chip *chip = device->chip;
	struct ledger *ledger = &chip->state->ledger;

	if (chip->hart != 0) {
		guest_error(device, "only hart 0 may write");
		return true;
	}
	switch (offset) {
	case FULMINE_LEDGER_BEGIN:
		if (ledger->suspended == 0) {
			ledger_awake(chip);
			begin(device, value);
		}
		return true;
	case FULMINE_LEDGER_END:
		ledger_awake(chip);
		if (ledger->suspended == 0 && !ledger_end(chip)) {
			guest_error(device, "no region is open");
		}
		return true;
	case FULMINE_LEDGER_SUSPEND:
		ledger->suspended++;
		return true;
	case FULMINE_LEDGER_RESUME:
		ledger->suspended -= ledger->suspended > 0;
		return true;
	case FULMINE_LEDGER_IDLE:
		set_idle(chip, value != 0);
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
