/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Under -icount one host thread runs the harts in turns, and QEMU keeps one
 * instruction count for them all. Each turn's share of that count is credited
 * to its hart here, which costs nothing in the translated code.
 */

#include "qemu/osdep.h"
#include "qapi/error.h"
#include "qemu/error-report.h"
#include "accel/tcg/cpu-ops.h"
#include "exec/translator.h"
#include "hw/qdev-properties.h"
#include "migration/vmstate.h"
#include "system/cpu-timers.h"
#include "system/runstate.h"
#include "target/riscv/tcg/tcg-cpu.h"
#include "clock.h"
#include "coprocessor.h"
#include "harts.h"

#define OPCODE_WFI 0x10500073

FulmineHarts *fulmine_harts_of(CPUState *cs)
{
    RISCVHartArrayState *array = RISCV_HART_ARRAY(OBJECT(cs)->parent);

    return container_of(array, FulmineHarts, array);
}

static void begin_turn(CPUState *cs)
{
    fulmine_harts_of(cs)->turn_start = icount_get_raw();
}

static void end_turn(CPUState *cs)
{
    FulmineHarts *s = fulmine_harts_of(cs);

    s->retired[cs->cpu_index] += icount_get_raw() - s->turn_start;
    if (s->paced) {
        fulmine_clock_wait_for_host();
    }
}

uint64_t fulmine_harts_retired_before_access(FulmineHarts *s)
{
    uint64_t in_turn = icount_get_raw() - s->turn_start;

    return s->retired[current_cpu->cpu_index] + in_turn - 1;
}

void fulmine_harts_stop(void)
{
    CPUState *cs;

    CPU_FOREACH(cs) {
        cs->stop = true;
        cpu_exit(cs);
    }
}

/*
 * A block is counted whole when it is entered, and wfi leaves it without giving
 * the rest back. So make wfi the last of its block, and let the stock decoder
 * translate it.
 */
static bool end_block_at_wfi(struct DisasContext *ctx, uint32_t opcode)
{
    DisasContextBase *block = (DisasContextBase *)ctx;

    if (opcode == OPCODE_WFI) {
        block->max_insns = block->num_insns;
    }
    return false;
}

/* A trap in the handler's first instruction would repeat without end. */
static void take_trap(CPUState *cs)
{
    CPURISCVState *env = cpu_env(cs);
    bool is_interrupt = cs->exception_index & RISCV_EXCP_INT_FLAG;

    if (is_interrupt || env->priv != PRV_M || env->pc != (env->mtvec & ~3)) {
        riscv_cpu_do_interrupt(cs);
        return;
    }
    error_report("hart %d cannot execute its trap handler at 0x%08x; mepc is "
                 "0x%08x and mcause 0x%x",
                 cs->cpu_index, env->pc, env->mepc, env->mcause);
    fulmine_harts_stop();
    qemu_system_shutdown_request_with_code(SHUTDOWN_CAUSE_GUEST_PANIC,
                                           EXIT_FAILURE);
}

static void install_hooks(CPUClass *cc)
{
    static TCGCPUOps ops;

    ops = *cc->tcg_ops;
    assert(!ops.cpu_exec_enter && !ops.cpu_exec_exit);
    ops.cpu_exec_enter = begin_turn;
    ops.cpu_exec_exit = end_turn;
    ops.do_interrupt = take_trap;
    cc->tcg_ops = &ops;
}

static void fulmine_harts_realize(DeviceState *dev, Error **errp)
{
    FulmineHarts *s = FULMINE_HARTS(dev);

    if (!icount_enabled()) {
        error_setg(errp, "the fulmine machine needs -icount");
        return;
    }
    assert(s->array.num_harts <= FULMINE_MAX_HARTS);
    if (!sysbus_realize(SYS_BUS_DEVICE(&s->array), errp)) {
        return;
    }
    install_hooks(CPU_GET_CLASS(&s->array.harts[0]));
    for (int i = 0; i < s->array.num_harts; i++) {
        GPtrArray *decoders = (GPtrArray *)s->array.harts[i].decoders;

        g_ptr_array_insert(decoders, 0, end_block_at_wfi);
        g_ptr_array_add(decoders, fulmine_coprocessor_decode);
    }
}

static void fulmine_harts_reset_hold(Object *obj, ResetType type)
{
    FulmineHarts *s = FULMINE_HARTS(obj);

    /* QEMU would let the last boot's interrupts wake the next one. */
    for (int i = 0; i < s->array.num_harts; i++) {
        s->array.harts[i].env.mie = 0;
    }
}

static void fulmine_harts_init(Object *obj)
{
    FulmineHarts *s = FULMINE_HARTS(obj);

    object_initialize_child(obj, "array", &s->array, TYPE_RISCV_HART_ARRAY);
    qdev_alias_all_properties(DEVICE(&s->array), obj);
}

static const VMStateDescription vmstate_fulmine_harts = {
    .name = TYPE_FULMINE_HARTS,
    .version_id = 1,
    .minimum_version_id = 1,
    .fields =
        (const VMStateField[]){
            VMSTATE_UINT64_ARRAY(retired, FulmineHarts, FULMINE_MAX_HARTS),
            VMSTATE_END_OF_LIST(),
        },
};

static const Property fulmine_harts_properties[] = {
    DEFINE_PROP_BOOL("paced", FulmineHarts, paced, false),
};

static void fulmine_harts_class_init(ObjectClass *klass, void *data)
{
    DeviceClass *dc = DEVICE_CLASS(klass);

    dc->realize = fulmine_harts_realize;
    dc->vmsd = &vmstate_fulmine_harts;
    device_class_set_props(dc, fulmine_harts_properties);
    RESETTABLE_CLASS(klass)->phases.hold = fulmine_harts_reset_hold;
}

static const TypeInfo fulmine_harts_types[] = {
    {
        .name = TYPE_FULMINE_HARTS,
        .parent = TYPE_SYS_BUS_DEVICE,
        .instance_size = sizeof(FulmineHarts),
        .instance_init = fulmine_harts_init,
        .class_init = fulmine_harts_class_init,
    },
};

DEFINE_TYPES(fulmine_harts_types)
