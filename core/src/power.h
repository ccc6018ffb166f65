/* SPDX-License-Identifier: Apache-2.0 */
/* The operating point. */
#ifndef CORE_POWER_H
#define CORE_POWER_H

struct power {
	uint32_t mode; /* FULMINE_POWER_MODE_* */
	uint32_t supply_mv;
	uint32_t sleep; /* FULMINE_POWER_SLEEP_* */
	double hertz;
	double energy_scale; /* against 0.8 V */
};

void power_reset(struct fulmine_chip *chip);

/* What the chip draws with no clock running: awake, or idle in the present sleep state. */
double power_standing_mw(const struct fulmine_chip *chip, bool idle);

#endif /* CORE_POWER_H */
