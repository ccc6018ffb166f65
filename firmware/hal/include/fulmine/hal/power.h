/* SPDX-License-Identifier: Apache-2.0 */
/* The cluster's operating mode, supply and sleep state. For hart 0. */
#ifndef FULMINE_HAL_POWER_H
#define FULMINE_HAL_POWER_H

#include <fulmine/hal/mmio.h>
#include <fulmine/regs/power.h>

#define FULMINE_HAL_POWER_MIN_MV 800
#define FULMINE_HAL_POWER_MAX_MV 1200

/** A FULMINE_POWER_MODE_*. A change waits for the engines and the FLL. */
static inline void fulmine_hal_power_set_mode_at(uintptr_t base, uint32_t mode)
{
	fulmine_hal_write(base + FULMINE_POWER_MODE, mode);
}

static inline uint32_t fulmine_hal_power_mode(void)
{
	return fulmine_hal_read(FULMINE_POWER_BASE + FULMINE_POWER_MODE);
}

static inline void fulmine_hal_power_set_supply_at(uintptr_t base, uint32_t millivolts)
{
	fulmine_hal_write(base + FULMINE_POWER_SUPPLY, millivolts);
}

static inline uint32_t fulmine_hal_power_hertz_at(uintptr_t base)
{
	return fulmine_hal_read(base + FULMINE_POWER_FREQUENCY);
}

/**
 * Chooses the FULMINE_POWER_SLEEP_* in which idle time is spent; FLL_ON wakes. DEEP loses L1 and
 * HWCRYPT's keys at once, so stop the workers first.
 */
static inline void fulmine_hal_power_set_sleep(uint32_t state)
{
	fulmine_hal_write(FULMINE_POWER_BASE + FULMINE_POWER_SLEEP, state);
}

/* The same for the chip's own. */
static inline void fulmine_hal_power_set_mode(uint32_t mode)
{
	fulmine_hal_power_set_mode_at(FULMINE_POWER_BASE, mode);
}

static inline void fulmine_hal_power_set_supply(uint32_t millivolts)
{
	fulmine_hal_power_set_supply_at(FULMINE_POWER_BASE, millivolts);
}

static inline uint32_t fulmine_hal_power_hertz(void)
{
	return fulmine_hal_power_hertz_at(FULMINE_POWER_BASE);
}

#endif /* FULMINE_HAL_POWER_H */
