/* SPDX-License-Identifier: Apache-2.0 */

/* What an update needs of the board: a reset, and the watchdog that ends a failed trial. */

#ifndef FULMINE_PORT_BOOT_H_
#define FULMINE_PORT_BOOT_H_

/** How long a new image has to confirm itself. The odd millisecond marks the watchdog as ours. */
#define FULMINE_BOOT_TRIAL_MS 60001u

/** For the bootloader: resets the board after FULMINE_BOOT_TRIAL_MS. */
void fulmine_boot_begin_trial(void);

/** Calls that reset off, but leaves the watchdog alone if the application has taken it over. */
void fulmine_boot_end_trial(void);

__attribute__((noreturn)) void fulmine_boot_restart(void);

#endif /* FULMINE_PORT_BOOT_H_ */
