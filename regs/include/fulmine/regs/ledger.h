/* SPDX-License-Identifier: Apache-2.0 */
/* Generated from regs/fulmine.rdl by `make regs`. Do not edit. */
#ifndef FULMINE_REGS_LEDGER_H
#define FULMINE_REGS_LEDGER_H

#define FULMINE_LEDGER_CYCLES(i)                         (0x000 + 4 * (i))
#define FULMINE_LEDGER_CYCLES_COUNT                      2

#define FULMINE_LEDGER_ENERGY(i)                         (0x008 + 4 * (i))
#define FULMINE_LEDGER_ENERGY_COUNT                      2

#define FULMINE_LEDGER_BEGIN                             0x010

#define FULMINE_LEDGER_END                               0x014

#define FULMINE_LEDGER_SUSPEND                           0x018

#define FULMINE_LEDGER_RESUME                            0x01c

#define FULMINE_LEDGER_ELAPSED(i)                        (0x020 + 4 * (i))
#define FULMINE_LEDGER_ELAPSED_COUNT                     2

#define FULMINE_LEDGER_SELECT                            0x028

#define FULMINE_LEDGER_REGION_ENERGY(i)                  (0x030 + 4 * (i))
#define FULMINE_LEDGER_REGION_ENERGY_COUNT               2

#define FULMINE_LEDGER_REGION_NAME(i)                    (0x040 + 4 * (i))
#define FULMINE_LEDGER_REGION_NAME_COUNT                 8

#endif /* FULMINE_REGS_LEDGER_H */
