/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The core's functions. It is loaded at run time, so that one build of QEMU
 * serves every build of the core.
 */

#ifndef HW_RISCV_FULMINE_LIBRARY_H
#define HW_RISCV_FULMINE_LIBRARY_H

#include "fulmine/feed.h"

/* clang-format off */
#define FULMINE_FUNCTIONS(X) \
    X(window) X(create) X(power_on) X(reset) X(destroy) X(read) X(write) \
    X(execute) X(counter) X(read_counter) X(write_counter) X(state_size) \
    X(save) X(load) X(resume) X(next_turn) X(enter) X(trap) X(leave_block) \
    X(end_turn) X(translate) X(operand) X(operands) X(now_ns) X(pace) X(traffic) \
    X(is_dsp) X(dsp) X(lend_registers) X(takes_keys) X(rouse) X(stock_access)
/* clang-format on */

#define FULMINE_DECLARE(name) typeof(fulmine_chip_##name) *name;

typedef struct FulmineLibrary {
    FULMINE_FUNCTIONS(FULMINE_DECLARE)
} FulmineLibrary;

bool fulmine_library_open(FulmineLibrary *lib, const char *path, Error **errp);

#endif
