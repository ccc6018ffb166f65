/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The timer half of a CLINT. The event unit drives the software interrupts. */

#ifndef HW_RISCV_FULMINE_TIMER_H
#define HW_RISCV_FULMINE_TIMER_H

#include "exec/hwaddr.h"

void fulmine_timer_create(hwaddr clint_base, uint32_t harts, uint32_t hz);

#endif
