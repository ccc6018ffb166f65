/* SPDX-License-Identifier: Apache-2.0 */
/* The hart's clock and the named regions. Only hart 0 may open, close or suspend a region. */
#ifndef FULMINE_HAL_LEDGER_H
#define FULMINE_HAL_LEDGER_H

#include <fulmine/hal/mmio.h>
#include <fulmine/regs/ledger.h>

/** The calling hart's clock. */
static inline uint64_t fulmine_hal_cycles(void)
{
	return fulmine_hal_read64(FULMINE_LEDGER_BASE + FULMINE_LEDGER_CYCLES(0));
}

static inline uint64_t fulmine_hal_energy_pj(void)
{
	return fulmine_hal_read64(FULMINE_LEDGER_BASE + FULMINE_LEDGER_ENERGY(0));
}

/** The time over which that energy was spent. */
static inline uint64_t fulmine_hal_elapsed_us(void)
{
	return fulmine_hal_read64(FULMINE_LEDGER_BASE + FULMINE_LEDGER_ELAPSED(0));
}

/** A region's energy so far, and its name, which is empty past the last region. */
static inline uint64_t fulmine_hal_region_energy_pj(uint32_t number, char name[32])
{
	fulmine_hal_write(FULMINE_LEDGER_BASE + FULMINE_LEDGER_SELECT, number);
	for (unsigned int i = 0; i < 8; i++) {
		uint32_t word =
			fulmine_hal_read(FULMINE_LEDGER_BASE + FULMINE_LEDGER_REGION_NAME(i));

		__builtin_memcpy(name + sizeof(word) * i, &word, sizeof(word));
	}
	return fulmine_hal_read64(FULMINE_LEDGER_BASE + FULMINE_LEDGER_REGION_ENERGY(0));
}

static inline void fulmine_hal_region_begin(const char *name)
{
	fulmine_hal_write(FULMINE_LEDGER_BASE + FULMINE_LEDGER_BEGIN, (uintptr_t)name);
}

static inline void fulmine_hal_region_end(void)
{
	fulmine_hal_write(FULMINE_LEDGER_BASE + FULMINE_LEDGER_END, 0);
}

/** Charges hart 0 to `system` until the matching resume: for traps and other threads. */
static inline void fulmine_hal_ledger_suspend(void)
{
	fulmine_hal_write(FULMINE_LEDGER_BASE + FULMINE_LEDGER_SUSPEND, 0);
}

static inline void fulmine_hal_ledger_resume(void)
{
	fulmine_hal_write(FULMINE_LEDGER_BASE + FULMINE_LEDGER_RESUME, 0);
}

#endif /* FULMINE_HAL_LEDGER_H */
