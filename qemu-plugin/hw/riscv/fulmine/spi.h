/* SPDX-License-Identifier: GPL-2.0-or-later */

#ifndef HW_RISCV_FULMINE_SPI_H
#define HW_RISCV_FULMINE_SPI_H

#include "hw/qdev-core.h"

/* QEMU's SiFive SPI, which here is also part of a snapshot. */
DeviceState *fulmine_spi_new(void);

#endif
