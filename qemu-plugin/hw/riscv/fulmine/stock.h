/* SPDX-License-Identifier: GPL-2.0-or-later */

#ifndef HW_RISCV_FULMINE_STOCK_H
#define HW_RISCV_FULMINE_STOCK_H

#include "library.h"

/*
 * Moves QEMU's own parts from the system bus to behind a gate, which passes on
 * what the core says that both emulators share.
 */
void fulmine_stock_gate(const FulmineLibrary *core);

#endif
