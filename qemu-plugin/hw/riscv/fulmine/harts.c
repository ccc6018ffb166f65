/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "qemu/osdep.h"
#include "qapi/error.h"
#include "accel/tcg/cpu-ops.h"
#include "exec/address-spaces.h"
#include "exec/cputlb.h"
#include "exec/memory.h"
#include "hw/core/sysemu-cpu-ops.h"
#include "hw/qdev-properties.h"
#include "system/cpu-timers.h"
#include "system/runstate.h"
#include "coprocessor.h"
#include "counters.h"
#include "feed.h"
#include "harts.h"
#include "traffic.h"
#include "turns.h"

static const TCGCPUOps *stock_ops;

FulmineHarts *fulmine_harts_of(CPUState *cs)
{
    RISCVHartArrayState *array = RISCV_HART_ARRAY(OBJECT(cs)->parent);

    return container_of(array, FulmineHarts, array);
}

bool fulmine_harts_interrupted(FulmineHarts *s, uint32_t hart)
{
    return riscv_cpu_all_pending(&s->array.harts[hart].env) != 0;
}

static void take_trap(CPUState *cs)
{
    FulmineHarts *s = fulmine_harts_of(cs);

    /* Only this makes the cause of an atomic's fault that of a store. */
    stock_ops->do_interrupt(cs);
    s->core->trap(s->chip, cpu_env(cs)->mcause, cpu_env(cs)->mepc);
    /* A handler that cannot be fetched has no block to be refused. */
    if (cpu_env(cs)->mcause == RISCV_EXCP_INST_ACCESS_FAULT) {
        cpu_exit(cs);
    }
}

/* The target takes an interrupt by itself, without going to do_interrupt. */
static bool take_interrupt(CPUState *cs, int request)
{
    FulmineHarts *s = fulmine_harts_of(cs);
    bool taken = stock_ops->cpu_exec_interrupt(cs, request);

    if (taken) {
        s->core->trap(s->chip, cpu_env(cs)->mcause, cpu_env(cs)->mepc);
    }
    return taken;
}

/* The hart leaves its block in the middle, for a fault or a watchpoint. */
static void unwind(CPUState *cs, const TranslationBlock *tb,
                   const uint64_t *data)
{
    FulmineHarts *s = fulmine_harts_of(cs);

    stock_ops->restore_state_to_opc(cs, tb, data);
    s->core->leave_block(s->chip, cpu_env(cs)->pc);
}

static bool is_device(vaddr page)
{
    MemoryRegion *region = memory_region_find(get_system_memory(), page, 1).mr;
    bool found = region && !memory_region_is_ram(region) && !region->rom_device;

    memory_region_unref(region);
    return found;
}

/* Registers take aligned accesses only, so QEMU must not split one. */
static bool map_page(CPUState *cs, vaddr address, int size,
                     MMUAccessType access, int mmu_idx, bool probe,
                     uintptr_t return_address)
{
    CPUTLBDescFast *tlb = &cs->neg.tlb.f[mmu_idx];
    vaddr page = address & TARGET_PAGE_MASK;
    CPUTLBEntryFull entry;
    uintptr_t index;

    if (!stock_ops->tlb_fill(cs, address, size, access, mmu_idx, probe,
                             return_address)) {
        return false;
    }
    index = page >> TARGET_PAGE_BITS & tlb->mask >> CPU_TLB_ENTRY_BITS;
    if (!(tlb->table[index].addr_read & TLB_MMIO) || !is_device(page)) {
        return true;
    }
    entry = cs->neg.tlb.d[mmu_idx].fulltlb[index];
    entry.tlb_fill_flags = TLB_CHECK_ALIGNED;
    tlb_set_page_full(cs, mmu_idx, page, &entry);
    /* That flag holds only from the next access on. */
    if (!probe && size > 1 && address % size != 0) {
        stock_ops->do_unaligned_access(cs, address, access, mmu_idx,
                                       return_address);
    }
    return true;
}

static void install_hooks(CPUClass *cc)
{
    static TCGCPUOps ops;
    static SysemuCPUOps system_ops;

    stock_ops = cc->tcg_ops;
    ops = *stock_ops;
    assert(!ops.cpu_exec_exit);
    ops.translate_code = fulmine_feed_translate;
    ops.restore_state_to_opc = unwind;
    ops.tlb_fill = map_page;
    ops.do_interrupt = take_trap;
    ops.cpu_exec_interrupt = take_interrupt;
    ops.cpu_exec_halt = fulmine_turns_has_turn;
    ops.cpu_exec_exit = fulmine_turns_end;
    cc->tcg_ops = &ops;

    system_ops = *cc->sysemu_ops;
    system_ops.has_work = fulmine_turns_has_turn;
    cc->sysemu_ops = &system_ops;
}

void fulmine_harts_attach(FulmineHarts *s, const FulmineLibrary *core,
                          struct fulmine_chip *chip)
{
    s->core = core;
    s->chip = chip;
    for (int i = 0; i < s->array.num_harts; i++) {
        CPURISCVState *env = &s->array.harts[i].env;

        /* The core is built only for little-endian hosts. */
        core->lend_registers(chip, i, &env->gpr[xSP], (uint32_t *)&env->mie);
    }
    fulmine_counters_install(core);
    fulmine_traffic_watch(s);
    fulmine_turns_start(s);
}

static void fulmine_harts_realize(DeviceState *dev, Error **errp)
{
    FulmineHarts *s = FULMINE_HARTS(dev);

    if (icount_enabled() || qemu_tcg_mttcg_enabled()) {
        error_setg(errp, "the fulmine machine keeps its own time: it needs "
                         "-accel tcg,thread=single and no -icount");
        return;
    }
    assert(s->array.num_harts <= FULMINE_MAX_HARTS);
    if (!sysbus_realize(SYS_BUS_DEVICE(&s->array), errp)) {
        return;
    }
    install_hooks(CPU_GET_CLASS(&s->array.harts[0]));
    for (int i = 0; i < s->array.num_harts; i++) {
        GPtrArray *decoders = (GPtrArray *)s->array.harts[i].decoders;

        g_ptr_array_insert(decoders, 0, fulmine_feed_decode);
        g_ptr_array_add(decoders, fulmine_coprocessor_decode);
    }
}

static void fulmine_harts_reset_exit(Object *obj, ResetType type)
{
    FulmineHarts *s = FULMINE_HARTS(obj);

    s->turn = FULMINE_NO_HART;
    for (int i = 0; i < s->array.num_harts; i++) {
        /* QEMU would let the last boot's interrupts wake the next one. */
        s->array.harts[i].env.mie = 0;
        CPU(&s->array.harts[i])->halted = 1;
    }
}

static void fulmine_harts_init(Object *obj)
{
    FulmineHarts *s = FULMINE_HARTS(obj);

    s->turn = FULMINE_NO_HART;
    s->stop_ns = FULMINE_NEVER;
    object_initialize_child(obj, "array", &s->array, TYPE_RISCV_HART_ARRAY);
    qdev_alias_all_properties(DEVICE(&s->array), obj);
}

static const Property fulmine_harts_properties[] = {
    DEFINE_PROP_BOOL("full-speed", FulmineHarts, full_speed, false),
};

static void fulmine_harts_class_init(ObjectClass *klass, void *data)
{
    DeviceClass *dc = DEVICE_CLASS(klass);

    dc->realize = fulmine_harts_realize;
    device_class_set_props(dc, fulmine_harts_properties);
    RESETTABLE_CLASS(klass)->phases.exit = fulmine_harts_reset_exit;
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
