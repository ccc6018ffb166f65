/* SPDX-License-Identifier: Apache-2.0 */
/* Generated from regs/fulmine.rdl by `make regs`. Do not edit. */
#ifndef FULMINE_REGS_POWER_H
#define FULMINE_REGS_POWER_H

#define FULMINE_POWER_MODE                               0x000
#define FULMINE_POWER_MODE_SELECT_SHIFT                  0
#define FULMINE_POWER_MODE_SELECT_MASK                   0x00000003u
#define FULMINE_POWER_MODE_CRY_CNN_SW                    0
#define FULMINE_POWER_MODE_KEC_CNN_SW                    1
#define FULMINE_POWER_MODE_SW                            2

#define FULMINE_POWER_SUPPLY                             0x004
#define FULMINE_POWER_SUPPLY_RESET                       0x00000320u

#define FULMINE_POWER_FREQUENCY                          0x008

#define FULMINE_POWER_SLEEP                              0x00c
#define FULMINE_POWER_SLEEP_STATE_SHIFT                  0
#define FULMINE_POWER_SLEEP_STATE_MASK                   0x00000003u
#define FULMINE_POWER_SLEEP_FLL_ON                       0
#define FULMINE_POWER_SLEEP_FLL_OFF                      1
#define FULMINE_POWER_SLEEP_DEEP                         2

#endif /* FULMINE_REGS_POWER_H */
