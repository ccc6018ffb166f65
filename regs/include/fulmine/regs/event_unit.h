/* SPDX-License-Identifier: Apache-2.0 */
/* Generated from regs/fulmine.rdl by `make regs`. Do not edit. */
#ifndef FULMINE_REGS_EVENT_UNIT_H
#define FULMINE_REGS_EVENT_UNIT_H

#define FULMINE_EVENT_UNIT_EVENT_MASK(i)                 (0x100 + 4 * (i))
#define FULMINE_EVENT_UNIT_EVENT_MASK_COUNT              4

#define FULMINE_EVENT_UNIT_EVENT_BUFFER(i)               (0x180 + 4 * (i))
#define FULMINE_EVENT_UNIT_EVENT_BUFFER_COUNT            4

#define FULMINE_EVENT_UNIT_IRQ_MASK(i)                   (0x200 + 4 * (i))
#define FULMINE_EVENT_UNIT_IRQ_MASK_COUNT                4

#define FULMINE_EVENT_UNIT_IRQ_BUFFER(i)                 (0x280 + 4 * (i))
#define FULMINE_EVENT_UNIT_IRQ_BUFFER_COUNT              4

#define FULMINE_EVENT_UNIT_WORKER_BOOT                   0x300

#define FULMINE_EVENT_UNIT_BARRIER_TRIGGER               0x35c

#define FULMINE_EVENT_UNIT_SOFTWARE_EVENT(i)             (0x360 + 4 * (i))
#define FULMINE_EVENT_UNIT_SOFTWARE_EVENT_COUNT          3
#define FULMINE_EVENT_UNIT_SOFTWARE_EVENT_HARTS_SHIFT    0
#define FULMINE_EVENT_UNIT_SOFTWARE_EVENT_HARTS_MASK     0x0000000fu

#define FULMINE_EVENT_UNIT_BARRIER_WAIT                  0x36c

#define FULMINE_EVENT_UNIT_BARRIER_SETUP(i)              (0x374 + 4 * (i))
#define FULMINE_EVENT_UNIT_BARRIER_SETUP_COUNT           6
#define FULMINE_EVENT_UNIT_BARRIER_SETUP_WAKE_SHIFT      0
#define FULMINE_EVENT_UNIT_BARRIER_SETUP_WAKE_MASK       0x0000ffffu
#define FULMINE_EVENT_UNIT_BARRIER_SETUP_HARTS_SHIFT     16
#define FULMINE_EVENT_UNIT_BARRIER_SETUP_HARTS_MASK      0xffff0000u

#endif /* FULMINE_REGS_EVENT_UNIT_H */
