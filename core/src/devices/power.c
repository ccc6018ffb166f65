/* SPDX-License-Identifier: Apache-2.0 */
#include <math.h>
#include <string.h>

#include <fulmine/regs/power.h>

#include "constants.h"
#include "core.h"

/* What L1 holds after deep sleep: not zero, so that firmware that relies on it fails. */
#define LOST_BYTE 0xa5

static void set_operating_point(struct power *power, uint32_t mode, uint32_t supply_mv)
{
	static const double hertz[] = {
		[FULMINE_POWER_MODE_CRY_CNN_SW] = CRY_CNN_SW_HZ,
		[FULMINE_POWER_MODE_KEC_CNN_SW] = KEC_CNN_SW_HZ,
		[FULMINE_POWER_MODE_SW] = SW_HZ,
	};
	double above = (double)(supply_mv - MIN_SUPPLY_MV) / (MAX_SUPPLY_MV - MIN_SUPPLY_MV);
	double ratio = (double)supply_mv / MIN_SUPPLY_MV;

	power->mode = mode;
	power->supply_mv = supply_mv;
	power->hertz = round(hertz[mode] * (1 + (MAX_SUPPLY_GAIN - 1) * above));
	power->energy_scale = ratio * ratio;
}

void power_reset(struct fulmine_chip *chip)
{
	set_operating_point(&chip->state->power, FULMINE_POWER_MODE_CRY_CNN_SW,
			    FULMINE_POWER_SUPPLY_RESET);
	chip->state->power.sleep = FULMINE_POWER_SLEEP_FLL_ON;
}

double power_standing_mw(const struct fulmine_chip *chip, bool idle)
{
	const struct power *power = &chip->state->power;

	switch (idle ? power->sleep : FULMINE_POWER_SLEEP_FLL_ON) {
	case FULMINE_POWER_SLEEP_DEEP:
		return DEEP_SLEEP_MW;
	case FULMINE_POWER_SLEEP_FLL_OFF:
		return LEAKAGE_MW * power->energy_scale;
	default:
		return LEAKAGE_MW * power->energy_scale + FLL_MW;
	}
}

static void switch_to(struct fulmine_chip *chip, uint32_t mode, uint32_t supply_mv)
{
	struct power *power = &chip->state->power;
	double before = power->hertz;

	if (mode == power->mode && supply_mv == power->supply_mv) {
		return;
	}
	jobs_drain_cluster(chip);
	ledger_stall_until(chip, ledger_clock(chip) + (uint64_t)llround(MODE_SWITCH_S * before));
	trace_power(chip);
	set_operating_point(power, mode, supply_mv);
	jobs_rescale(chip, power->hertz / before);
	if (supply_mv != MIN_SUPPLY_MV) {
		chip->state->ledger.extrapolations |= EXTRAPOLATED_SUPPLY;
	}
}

static void set_sleep(struct fulmine_chip *chip, uint32_t state)
{
	struct power *power = &chip->state->power;
	uint32_t before = power->sleep;

	if (state == before) {
		return;
	}
	power->sleep = FULMINE_POWER_SLEEP_FLL_ON;
	if (before != FULMINE_POWER_SLEEP_FLL_ON) {
		ledger_idle(chip,
			    before == FULMINE_POWER_SLEEP_DEEP ? WAKE_DEEP_S : WAKE_FLL_OFF_S);
	}
	if (state != FULMINE_POWER_SLEEP_FLL_ON) {
		chip->state->ledger.extrapolations |= EXTRAPOLATED_SLEEP;
		jobs_drain_cluster(chip);
	}
	if (state == FULMINE_POWER_SLEEP_DEEP) {
		memset(chip->scratch, LOST_BYTE, FULMINE_L1_SIZE);
		memory_write(chip, FULMINE_L1_BASE, chip->scratch, FULMINE_L1_SIZE);
		chip_power_down(chip);
	}
	power->sleep = state;
}

static bool power_read(struct device *device, uint32_t offset, uint32_t *value)
{
	const struct power *power = &device->chip->state->power;

	switch (offset) {
	case FULMINE_POWER_MODE:
		*value = power->mode;
		return true;
	case FULMINE_POWER_SUPPLY:
		*value = power->supply_mv;
		return true;
	case FULMINE_POWER_FREQUENCY:
		*value = (uint32_t)power->hertz;
		return true;
	case FULMINE_POWER_SLEEP:
		*value = power->sleep;
		return true;
	default:
		return false;
	}
}

static bool allowed(struct device *device, uint32_t value, uint32_t least, uint32_t most)
{
	if (device->chip->hart != 0) {
		guest_error(device, "only hart 0 may write");
		return false;
	}
	if (value < least || value > most) {
		guest_error(device, "%u is not in the range %u to %u", value, least, most);
		return false;
	}
	return true;
}

static bool power_write(struct device *device, uint32_t offset, uint32_t value)
{
	struct fulmine_chip *chip = device->chip;

	switch (offset) {
	case FULMINE_POWER_MODE:
		if (allowed(device, value, 0, FULMINE_POWER_MODE_SW)) {
			switch_to(chip, value, chip->state->power.supply_mv);
		}
		return true;
	case FULMINE_POWER_SUPPLY:
		if (allowed(device, value, MIN_SUPPLY_MV, MAX_SUPPLY_MV)) {
			switch_to(chip, chip->state->power.mode, value);
		}
		return true;
	case FULMINE_POWER_SLEEP:
		if (allowed(device, value, 0, FULMINE_POWER_SLEEP_DEEP)) {
			set_sleep(chip, value);
		}
		return true;
	default:
		return false;
	}
}

const struct device_type power_device = {
	.read = power_read,
	.write = power_write,
};
