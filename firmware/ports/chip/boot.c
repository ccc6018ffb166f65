/* SPDX-License-Identifier: Apache-2.0 */

#include <fulmine/port/boot.h>

#include <fulmine/hal/board.h>

void fulmine_boot_begin_trial(void)
{
	fulmine_hal_watchdog_start(FULMINE_BOOT_TRIAL_MS, false);
}

void fulmine_boot_end_trial(void)
{
	if (fulmine_hal_read(FULMINE_WATCHDOG_BASE + FULMINE_WATCHDOG_TIMEOUT) ==
	    FULMINE_BOOT_TRIAL_MS) {
		fulmine_hal_watchdog_stop();
	}
}

void fulmine_boot_restart(void)
{
	fulmine_hal_reset();
}
