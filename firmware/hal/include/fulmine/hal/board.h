/* SPDX-License-Identifier: Apache-2.0 */
/* The small devices: SoC control, key store, entropy and watchdog. */
#ifndef FULMINE_HAL_BOARD_H
#define FULMINE_HAL_BOARD_H

#include <fulmine/hal/mmio.h>
#include <fulmine/regs/entropy.h>
#include <fulmine/regs/key_store.h>
#include <fulmine/regs/soc.h>
#include <fulmine/regs/watchdog.h>

/** Ends the run. */
__attribute__((noreturn)) void fulmine_hal_exit(uint32_t status);

__attribute__((noreturn)) void fulmine_hal_reset(void);

/** For a trap handler that gives up: the trap is the run's fault, for a FULMINE_SOC_FAILURE_*. */
static inline void fulmine_hal_fault(uint32_t reason)
{
	fulmine_hal_write(FULMINE_SOC_CONTROL_BASE + FULMINE_SOC_FAULT, reason);
}

/** Has the run end with a fault if this stack overflows. A size of 0 ends the guard. */
static inline void fulmine_hal_guard_stack(const void *lowest, size_t size)
{
	volatile uint32_t stack[] = {(uint32_t)(uintptr_t)lowest, (uint32_t)size};

	fulmine_hal_write(FULMINE_SOC_CONTROL_BASE + FULMINE_SOC_STACK, (uint32_t)(uintptr_t)stack);
}

/** A FULMINE_SOC_CAUSE_*. */
static inline uint32_t fulmine_hal_reset_cause(void)
{
	return fulmine_hal_read(FULMINE_SOC_CONTROL_BASE + FULMINE_SOC_RESET_CAUSE);
}

/** Random, and new after every reset and snapshot restore. */
uint64_t fulmine_hal_stream(void);

/** A FULMINE_SOC_EMULATOR_*. */
static inline uint32_t fulmine_hal_emulator(void)
{
	return fulmine_hal_read(FULMINE_SOC_CONTROL_BASE + FULMINE_SOC_PLATFORM) &
	       FULMINE_SOC_PLATFORM_EMULATOR_MASK;
}

static inline bool fulmine_hal_full_speed(void)
{
	return fulmine_hal_read(FULMINE_SOC_CONTROL_BASE + FULMINE_SOC_PLATFORM) &
	       FULMINE_SOC_PLATFORM_FULL_SPEED;
}

/**
 * Copies a key out of a FULMINE_KEY_STORE_SLOT_*, and returns its length.
 *
 * @retval -ENOENT The slot is empty.
 * @retval -EACCES Only HWCRYPT may use the key.
 * @retval -ENOBUFS The key is longer than `size`.
 */
int fulmine_hal_key_read(unsigned int slot, void *key, size_t size);

void fulmine_hal_entropy_at(uintptr_t base, void *data, size_t length);

/** With `warn`, the first time-out interrupts and the second resets. */
void fulmine_hal_watchdog_start_at(uintptr_t base, uint32_t timeout_ms, bool warn);

static inline void fulmine_hal_watchdog_stop_at(uintptr_t base)
{
	fulmine_hal_write(base + FULMINE_WATCHDOG_CONTROL, 0);
}

static inline void fulmine_hal_watchdog_feed_at(uintptr_t base)
{
	fulmine_hal_write(base + FULMINE_WATCHDOG_FEED, 0);
}

static inline void fulmine_hal_watchdog_irq_clear_at(uintptr_t base)
{
	fulmine_hal_write(base + FULMINE_WATCHDOG_STATUS, FULMINE_WATCHDOG_STATUS_WARNED);
}

/* The same for the chip's own. */
static inline void fulmine_hal_entropy(void *data, size_t length)
{
	fulmine_hal_entropy_at(FULMINE_ENTROPY_BASE, data, length);
}

static inline void fulmine_hal_watchdog_start(uint32_t timeout_ms, bool warn)
{
	fulmine_hal_watchdog_start_at(FULMINE_WATCHDOG_BASE, timeout_ms, warn);
}

static inline void fulmine_hal_watchdog_stop(void)
{
	fulmine_hal_watchdog_stop_at(FULMINE_WATCHDOG_BASE);
}

static inline void fulmine_hal_watchdog_feed(void)
{
	fulmine_hal_watchdog_feed_at(FULMINE_WATCHDOG_BASE);
}

static inline void fulmine_hal_watchdog_irq_clear(void)
{
	fulmine_hal_watchdog_irq_clear_at(FULMINE_WATCHDOG_BASE);
}

#endif /* FULMINE_HAL_BOARD_H */
