/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The cluster's harts, each with its own count of retired instructions. */

#ifndef HW_RISCV_FULMINE_HARTS_H
#define HW_RISCV_FULMINE_HARTS_H

#include "hw/riscv/riscv_hart.h"

#define TYPE_FULMINE_HARTS "fulmine-harts"
OBJECT_DECLARE_SIMPLE_TYPE(FulmineHarts, FULMINE_HARTS)

#define FULMINE_MAX_HARTS 4

struct FulmineHarts {
    SysBusDevice parent_obj;

    RISCVHartArrayState array;

    /* Up to the start of the hart's current turn, if it has one. */
    uint64_t retired[FULMINE_MAX_HARTS];
    /* The machine's instruction count at the start of the current turn. */
    int64_t turn_start;
    /* Whether to hold the harts back when virtual time is ahead of the host. */
    bool paced;

    /* Serves the running hart's custom instruction; false if it is illegal. */
    bool (*execute)(void *coprocessor, uint32_t insn, uint32_t rs1,
                    uint32_t rs2, uint32_t *result);
    void *coprocessor;
};

FulmineHarts *fulmine_harts_of(CPUState *cs);

/*
 * The instructions that the running hart retired before its current one. Call
 * this from an MMIO handler or `execute`: each ends a translation block, so the
 * count is exact there.
 */
uint64_t fulmine_harts_retired_before_access(FulmineHarts *s);

/*
 * Let no hart start another block until the machine is resumed. A request to
 * stop, reset or end takes effect only once the main loop gets to it.
 */
void fulmine_harts_stop(void);

#endif
