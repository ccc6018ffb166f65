/* SPDX-License-Identifier: Apache-2.0 */
/* Generated from regs/fulmine.rdl by `make regs`. Do not edit. */
#ifndef FULMINE_REGS_DEMUX_H
#define FULMINE_REGS_DEMUX_H

#define FULMINE_DEMUX_SLEEP                              0x000

#define FULMINE_DEMUX_CLEAR_EVENTS                       0x004

#define FULMINE_DEMUX_CLEAR_IRQS                         0x008

#define FULMINE_DEMUX_BOOT                               0x00c

#define FULMINE_DEMUX_WAIT(i)                            (0x080 + 4 * (i))
#define FULMINE_DEMUX_WAIT_COUNT                         32

#endif /* FULMINE_REGS_DEMUX_H */
