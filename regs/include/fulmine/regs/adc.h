/* SPDX-License-Identifier: Apache-2.0 */
/* Generated from regs/fulmine.rdl by `make regs`. Do not edit. */
#ifndef FULMINE_REGS_ADC_H
#define FULMINE_REGS_ADC_H

#define FULMINE_ADC_CONTROL                              0x000
#define FULMINE_ADC_CONTROL_ENABLE                       0x00000001u
#define FULMINE_ADC_CONTROL_WIDE                         0x00000002u

#define FULMINE_ADC_ADDRESS                              0x004

#define FULMINE_ADC_FRAMES                               0x008

#define FULMINE_ADC_START                                0x00c

#define FULMINE_ADC_SELECT(i)                            (0x010 + 4 * (i))
#define FULMINE_ADC_SELECT_COUNT                         2
#define FULMINE_ADC_SELECT_RESET                         0xffffffffu

#define FULMINE_ADC_CHANNELS                             0x020

#define FULMINE_ADC_RATE                                 0x024

#define FULMINE_ADC_STORED                               0x028

#define FULMINE_ADC_LOST                                 0x02c

#define FULMINE_ADC_FIRST(i)                             (0x030 + 4 * (i))
#define FULMINE_ADC_FIRST_COUNT                          2

#define FULMINE_ADC_DESCRIPTOR_LENGTH                    0x038

#define FULMINE_ADC_DESCRIPTOR_OFFSET                    0x03c

#define FULMINE_ADC_DESCRIPTOR_DATA                      0x040

#endif /* FULMINE_REGS_ADC_H */
