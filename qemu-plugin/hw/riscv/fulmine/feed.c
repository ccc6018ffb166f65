/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The stock translator runs first, and its operations are added to. A plugin
 * could not refuse a block, and would cost a call for each access.
 */

#include "qemu/osdep.h"
#include "cpu.h"
#include "exec/cpu_ldst.h"
#include "exec/helper-head.h.inc"
#include "exec/translation-block.h"
#include "exec/translator.h"
#include "tcg/helper-info.h"
#include "tcg/tcg-op.h"
#include "feed.h"
#include "harts.h"

#define OPCODE_WFI 0x10500073

/* The translator keeps its registers to itself. */
static TCGv guest_register(uint32_t number)
{
    for (int i = 0; number != 0 && i < tcg_ctx->nb_globals; i++) {
        TCGTemp *temp = &tcg_ctx->temps[i];

        if (temp->kind == TEMP_GLOBAL &&
            temp->mem_offset == offsetof(CPURISCVState, gpr[number])) {
            return temp_tcgv_i32(temp);
        }
    }
    return tcg_constant_tl(0);
}

/* A pure function, so the registers stay where they are and the block goes on.
 */
static void gen_dsp(FulmineHarts *s, uint32_t insn)
{
    static TCGHelperInfo info = {
        .name = "fulmine_dsp",
        .flags = TCG_CALL_NO_RWG_SE,
        .typemask = dh_typemask(i32, 0) | dh_typemask(i32, 1) |
                    dh_typemask(i32, 2) | dh_typemask(i32, 3) |
                    dh_typemask(i32, 4),
    };
    uint32_t rd = extract32(insn, 7, 5);

    info.func = s->core->dsp;
    if (rd != 0) {
        tcg_gen_call4(info.func, &info, tcgv_i32_temp(guest_register(rd)),
                      tcgv_i32_temp(tcg_constant_i32(insn)),
                      tcgv_i32_temp(guest_register(extract32(insn, 15, 5))),
                      tcgv_i32_temp(guest_register(extract32(insn, 20, 5))),
                      tcgv_i32_temp(guest_register(rd)));
    }
}

bool fulmine_feed_decode(struct DisasContext *ctx, uint32_t insn)
{
    DisasContextBase *block = (DisasContextBase *)ctx;
    FulmineHarts *s = fulmine_harts_of(tcg_ctx->cpu);

    if (s->core->is_dsp(insn)) {
        gen_dsp(s, insn);
        return true;
    }
    if (insn == OPCODE_WFI) {
        block->max_insns = block->num_insns;
    }
    return false;
}

static void gen_operand(FulmineHarts *s, vaddr pc, uint32_t insn)
{
    struct fulmine_operand operand;

    if (s->core->operand(insn, &operand)) {
        TCGv value = tcg_temp_new();

        tcg_gen_addi_tl(value, guest_register(operand.source), operand.offset);
        tcg_gen_st_tl(value, tcg_constant_ptr(s->core->operands(s->chip)),
                      FULMINE_OPERAND_SLOT(pc) * sizeof(uint32_t));
    }
}

static void gen_enter(FulmineHarts *s, vaddr pc, int count, TCGLabel *refused)
{
    static TCGHelperInfo info = {
        .name = "fulmine_enter",
        .flags = TCG_CALL_NO_RWG,
        .typemask = dh_typemask(i32, 0) | dh_typemask(ptr, 1) |
                    dh_typemask(i32, 2) | dh_typemask(i32, 3),
    };
    TCGv_i32 accepted = tcg_temp_new_i32();

    info.func = s->core->enter;
    tcg_gen_call3(info.func, &info, tcgv_i32_temp(accepted),
                  tcgv_ptr_temp(tcg_constant_ptr(s->chip)),
                  tcgv_i32_temp(tcg_constant_i32(pc)),
                  tcgv_i32_temp(tcg_constant_i32(count)));
    /* A bool is only the lowest byte of its register. */
    tcg_gen_brcondi_i32(TCG_COND_TSTEQ, accepted, 0xff, refused);
}

static void gen_refusal(CPUState *cs, TranslationBlock *tb, TCGLabel *refused)
{
    static TCGHelperInfo info = {
        .func = cpu_exit,
        .name = "cpu_exit",
        .flags = TCG_CALL_NO_RWG,
        .typemask = dh_typemask(void, 0) | dh_typemask(ptr, 1),
    };
    TCGv_ptr cpu = tcg_temp_new_ptr();

    gen_set_label(refused);
    tcg_gen_addi_ptr(cpu, tcg_env, -(intptr_t)offsetof(RISCVCPU, env));
    tcg_gen_call1(cpu_exit, &info, NULL, tcgv_ptr_temp(cpu));
    tcg_gen_exit_tb(tb, TB_EXIT_REQUESTED);
}

/*
 * QEMU forbids device accesses in the middle of a block, and translates each
 * again on its own. The core knows where in its block a hart is.
 */
static void allow_device_accesses(TCGOp *first_insn)
{
    TCGOp *clears_can_do_io = QTAILQ_PREV(first_insn, link);

    assert(clears_can_do_io->opc == INDEX_op_st8_i32);
    tcg_op_remove(tcg_ctx, clears_can_do_io);
}

/*
 * On one thread QEMU forgets that an access is indivisible, by which it checks
 * the alignment on a device's page.
 */
static void keep_access_whole(TCGOp *op)
{
    if (op->opc == INDEX_op_qemu_ld_i32 || op->opc == INDEX_op_qemu_st_i32) {
        MemOp kind = get_memop(op->args[2]) & ~MO_ATOM_MASK;

        op->args[2] =
            make_memop_idx(kind | MO_ATOM_IFALIGN, get_mmuidx(op->args[2]));
    }
}

void fulmine_feed_translate(CPUState *cs, TranslationBlock *tb, int *max_insns,
                            vaddr pc, void *host_pc)
{
    FulmineHarts *s = fulmine_harts_of(cs);
    TCGLabel *refused = gen_new_label();
    vaddr at = pc;
    TCGOp *op;

    riscv_translate_code(cs, tb, max_insns, pc, host_pc);
    s->core->translate(s->chip, pc);
    QTAILQ_FOREACH(op, &tcg_ctx->ops, link)
    {
        uint32_t insn;

        keep_access_whole(op);
        if (op->opc != INDEX_op_insn_start) {
            continue;
        }
        insn = cpu_lduw_code(cpu_env(cs), at);
        if ((insn & 3) == 3) {
            insn |= cpu_lduw_code(cpu_env(cs), at + 2) << 16;
        }
        tcg_ctx->emit_before_op = QTAILQ_NEXT(op, link);
        if (at == pc) {
            allow_device_accesses(op);
            gen_enter(s, pc, tb->icount, refused);
        }
        gen_operand(s, at, insn);
        at += (insn & 3) == 3 ? 4 : 2;
    }
    tcg_ctx->emit_before_op = NULL;
    gen_refusal(cs, tb, refused);
}
