/* SPDX-License-Identifier: GPL-2.0-or-later */
/* SiFive's PLIC behind level-sensitive gateways. It serves hart 0. */

#ifndef HW_RISCV_FULMINE_PLIC_H
#define HW_RISCV_FULMINE_PLIC_H

#include "hw/sysbus.h"

#define FULMINE_PLIC_SOURCES 64

/* The device's GPIO inputs are the interrupt sources. */
DeviceState *fulmine_plic_create(hwaddr base);

#endif
