/* SPDX-License-Identifier: GPL-2.0-or-later */
/* RISC-V's four custom opcodes, which a coprocessor may accept. */

#ifndef HW_RISCV_FULMINE_COPROCESSOR_H
#define HW_RISCV_FULMINE_COPROCESSOR_H

#include "target/riscv/tcg/tcg-cpu.h"

/* One of a hart's decoders. It claims every instruction with those opcodes. */
bool fulmine_coprocessor_decode(struct DisasContext *ctx, uint32_t insn);

#endif
