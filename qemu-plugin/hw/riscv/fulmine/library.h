/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The core's functions. It is loaded at run time, so that one build of QEMU
 * serves every build of the core.
 */

#ifndef HW_RISCV_FULMINE_LIBRARY_H
#define HW_RISCV_FULMINE_LIBRARY_H

#include "fulmine/chip.h"

typedef struct FulmineLibrary {
    typeof(fulmine_chip_window) *window;
    typeof(fulmine_chip_create) *create;
    typeof(fulmine_chip_power_on) *power_on;
    typeof(fulmine_chip_reset) *reset;
    typeof(fulmine_chip_destroy) *destroy;
    typeof(fulmine_chip_report) *report;
    typeof(fulmine_chip_read) *read;
    typeof(fulmine_chip_write) *write;
    typeof(fulmine_chip_execute) *execute;
    typeof(fulmine_chip_advance) *advance;
    typeof(fulmine_chip_state_size) *state_size;
    typeof(fulmine_chip_save) *save;
    typeof(fulmine_chip_load) *load;
    typeof(fulmine_chip_resume) *resume;
} FulmineLibrary;

bool fulmine_library_open(FulmineLibrary *lib, const char *path, Error **errp);

#endif
