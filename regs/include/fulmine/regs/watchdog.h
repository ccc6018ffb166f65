/* SPDX-License-Identifier: Apache-2.0 */
/* Generated from regs/fulmine.rdl by `make regs`. Do not edit. */
#ifndef FULMINE_REGS_WATCHDOG_H
#define FULMINE_REGS_WATCHDOG_H

#define FULMINE_WATCHDOG_CONTROL                         0x000
#define FULMINE_WATCHDOG_CONTROL_ENABLE                  0x00000001u
#define FULMINE_WATCHDOG_CONTROL_WARN                    0x00000002u

#define FULMINE_WATCHDOG_TIMEOUT                         0x004
#define FULMINE_WATCHDOG_TIMEOUT_RESET                   0x000003e8u

#define FULMINE_WATCHDOG_FEED                            0x008

#define FULMINE_WATCHDOG_STATUS                          0x00c
#define FULMINE_WATCHDOG_STATUS_WARNED                   0x00000001u

#endif /* FULMINE_REGS_WATCHDOG_H */
