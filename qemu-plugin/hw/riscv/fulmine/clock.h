/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * How virtual time follows the host's. Under "-icount sleep=on" it follows by
 * itself while all harts sleep, and runs free while one of them works.
 */

#ifndef HW_RISCV_FULMINE_CLOCK_H
#define HW_RISCV_FULMINE_CLOCK_H

/* Sleep until the host catches up. Call between turns, without the BQL. */
void fulmine_clock_wait_for_host(void);

/*
 * From now on, jump over the time in which all harts sleep, except while the
 * guest has a driver on @nic: the peer of a network answers in the host's time,
 * so the guest's time-outs must run in it too.
 */
void fulmine_clock_skip_idle_time(DeviceState *nic);

#endif
