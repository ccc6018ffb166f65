/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * @brief The cluster's operating mode and supply, through Zephyr's clock control API.
 *
 * There is one clock, so the subsystem is NULL. clock_control_get_rate() gives it in hertz. The
 * kernel's timer has a clock of its own, which never changes.
 *
 * @code
 * struct fulmine_clock_config fast = {FULMINE_MODE_SW, 1200};
 *
 * clock_control_configure(dev, NULL, &fast);
 * @endcode
 *
 * That waits for the engines' jobs and for the FLL, and gives -EINVAL for a value out of range.
 * An engine that the mode lacks answers -EPERM. The uplink needs AES.
 */

#ifndef FULMINE_DRIVERS_CLOCK_CONTROL_H_
#define FULMINE_DRIVERS_CLOCK_CONTROL_H_

#include <zephyr/drivers/clock_control.h>

#include <fulmine/regs/power.h>

enum fulmine_mode {
	/** Every engine, at the slowest clock. */
	FULMINE_MODE_CRY_CNN_SW = FULMINE_POWER_MODE_CRY_CNN_SW,
	/** The sponge and HWCE, but no AES. */
	FULMINE_MODE_KEC_CNN_SW = FULMINE_POWER_MODE_KEC_CNN_SW,
	/** The harts alone, at the fastest clock. */
	FULMINE_MODE_SW = FULMINE_POWER_MODE_SW,
};

/** The data of clock_control_configure(). */
struct fulmine_clock_config {
	enum fulmine_mode mode;
	/** 800 to 1200. */
	uint32_t supply_mv;
};

#endif /* FULMINE_DRIVERS_CLOCK_CONTROL_H_ */
