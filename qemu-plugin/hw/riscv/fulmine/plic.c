/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * QEMU's PLIC takes a request only when a device drives its line. By the RISC-V
 * specification, a level that is still high when the handler completes is a new
 * request. Without that, a second job that ends during the first one's handler
 * would be lost. So this device remembers the levels, and watches completions.
 * It watches the enable bits too, whose change QEMU's PLIC does not act on.
 */

#include "qemu/osdep.h"
#include "qapi/error.h"
#include "hw/intc/sifive_plic.h"
#include "hw/irq.h"
#include "migration/vmstate.h"
#include "plic.h"

#define TYPE_FULMINE_PLIC "fulmine-plic"
OBJECT_DECLARE_SIMPLE_TYPE(FulminePlic, FULMINE_PLIC)

/* The standard layout, from the RISC-V PLIC specification 1.0. */
enum {
    PLIC_PRIORITY = 0x0,
    PLIC_PENDING = 0x1000,
    PLIC_ENABLE = 0x2000,
    PLIC_ENABLE_STRIDE = 0x80,
    PLIC_CONTEXT = 0x200000,
    PLIC_CONTEXT_STRIDE = 0x1000,
    PLIC_CLAIM = PLIC_CONTEXT + 4,
    PLIC_SIZE = 0x4000000,
    PLIC_MAX_PRIORITY = 7,
};

struct FulminePlic {
    SysBusDevice parent_obj;

    SiFivePLICState *plic;
    MemoryRegion claim;
    MemoryRegion enable;
    uint64_t levels;
};

static void request_if_high(FulminePlic *s, int source)
{
    bool claimed = extract32(s->plic->claimed[source / 32], source % 32, 1);

    if (!claimed && extract64(s->levels, source, 1)) {
        qemu_irq_raise(qdev_get_gpio_in(DEVICE(s->plic), source));
    }
}

static void set_level(void *opaque, int source, int level)
{
    FulminePlic *s = opaque;

    s->levels = deposit64(s->levels, source, 1, level != 0);
    request_if_high(s, source);
}

static uint64_t claim(void *opaque, hwaddr offset, unsigned size)
{
    FulminePlic *s = opaque;

    return s->plic->mmio.ops->read(s->plic, PLIC_CLAIM, size);
}

static void complete(void *opaque, hwaddr offset, uint64_t source,
                     unsigned size)
{
    FulminePlic *s = opaque;

    s->plic->mmio.ops->write(s->plic, PLIC_CLAIM, source, size);
    if (source < FULMINE_PLIC_SOURCES) {
        request_if_high(s, source);
    }
}

static const MemoryRegionOps claim_ops = {
    .read = claim,
    .write = complete,
    .endianness = DEVICE_LITTLE_ENDIAN,
    .valid = { .min_access_size = 4, .max_access_size = 4 },
};

static uint64_t read_enable(void *opaque, hwaddr offset, unsigned size)
{
    FulminePlic *s = opaque;

    return s->plic->mmio.ops->read(s->plic, PLIC_ENABLE + offset, size);
}

static void write_enable(void *opaque, hwaddr offset, uint64_t value,
                         unsigned size)
{
    SiFivePLICState *plic = ((FulminePlic *)opaque)->plic;

    plic->mmio.ops->write(plic, PLIC_ENABLE + offset, value, size);
    /* A write of the threshold makes it look at its requests again. */
    plic->mmio.ops->write(plic, PLIC_CONTEXT, plic->target_priority[0], size);
}

static const MemoryRegionOps enable_ops = {
    .read = read_enable,
    .write = write_enable,
    .endianness = DEVICE_LITTLE_ENDIAN,
    .valid = { .min_access_size = 4, .max_access_size = 4 },
};

static void fulmine_plic_reset_enter(Object *obj, ResetType type)
{
    FULMINE_PLIC(obj)->levels = 0;
}

static void fulmine_plic_init(Object *obj)
{
    FulminePlic *s = FULMINE_PLIC(obj);

    memory_region_init_io(&s->claim, obj, &claim_ops, s, "plic-claim", 4);
    sysbus_init_mmio(SYS_BUS_DEVICE(obj), &s->claim);
    memory_region_init_io(&s->enable, obj, &enable_ops, s, "plic-enable",
                          FULMINE_PLIC_SOURCES / 8);
    sysbus_init_mmio(SYS_BUS_DEVICE(obj), &s->enable);
    qdev_init_gpio_in(DEVICE(obj), set_level, FULMINE_PLIC_SOURCES);
}

static const VMStateDescription vmstate_fulmine_plic = {
    .name = TYPE_FULMINE_PLIC,
    .version_id = 1,
    .minimum_version_id = 1,
    .fields =
        (const VMStateField[]){
            VMSTATE_UINT64(levels, FulminePlic),
            VMSTATE_END_OF_LIST(),
        },
};

static void fulmine_plic_class_init(ObjectClass *klass, void *data)
{
    DEVICE_CLASS(klass)->vmsd = &vmstate_fulmine_plic;
    RESETTABLE_CLASS(klass)->phases.enter = fulmine_plic_reset_enter;
}

static const TypeInfo fulmine_plic_types[] = {
    {
        .name = TYPE_FULMINE_PLIC,
        .parent = TYPE_SYS_BUS_DEVICE,
        .instance_size = sizeof(FulminePlic),
        .instance_init = fulmine_plic_init,
        .class_init = fulmine_plic_class_init,
    },
};

DEFINE_TYPES(fulmine_plic_types)

DeviceState *fulmine_plic_create(hwaddr base)
{
    DeviceState *dev = qdev_new(TYPE_FULMINE_PLIC);

    FULMINE_PLIC(dev)->plic = SIFIVE_PLIC(sifive_plic_create(
        base, (char *)"M", 1, 0, FULMINE_PLIC_SOURCES, PLIC_MAX_PRIORITY,
        PLIC_PRIORITY, PLIC_PENDING, PLIC_ENABLE, PLIC_ENABLE_STRIDE,
        PLIC_CONTEXT, PLIC_CONTEXT_STRIDE, PLIC_SIZE));
    sysbus_realize_and_unref(SYS_BUS_DEVICE(dev), &error_fatal);
    sysbus_mmio_map_overlap(SYS_BUS_DEVICE(dev), 0, base + PLIC_CLAIM, 1);
    sysbus_mmio_map_overlap(SYS_BUS_DEVICE(dev), 1, base + PLIC_ENABLE, 1);
    return dev;
}
