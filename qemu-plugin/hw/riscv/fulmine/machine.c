/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The Fulmine board: QEMU's harts, memories and stock parts around the core. */

#include "qemu/osdep.h"
#include "fulmine/regs/map.h"
#include "qapi/error.h"
#include "qemu/error-report.h"
#include "qemu/log.h"
#include "exec/address-spaces.h"
#include "hw/boards.h"
#include "hw/gpio/sifive_gpio.h"
#include "hw/qdev-properties.h"
#include "hw/virtio/virtio-mmio.h"
#include "device.h"
#include "console.h"
#include "harts.h"
#include "i2c.h"
#include "plic.h"
#include "snapshot.h"
#include "spi.h"
#include "stock.h"

#define TYPE_FULMINE_MACHINE MACHINE_TYPE_NAME("fulmine")
OBJECT_DECLARE_SIMPLE_TYPE(FulmineMachine, FULMINE_MACHINE)

struct FulmineMachine {
    MachineState parent_obj;

    char *core_path;
    char *board_path;
    char *snapshot_path;
    uint64_t snapshot_ns;
    bool full_speed;

    FulmineHarts *harts;
    DeviceState *plic;
    DeviceState *gpio;
    MemoryRegion l1;
    MemoryRegion crypto_sram;
    MemoryRegion rom;
    MemoryRegion flash;
};

static qemu_irq plic_source(FulmineMachine *s, int source)
{
    return qdev_get_gpio_in(s->plic, source);
}

static void create_harts(FulmineMachine *s)
{
    DeviceState *dev = qdev_new(TYPE_FULMINE_HARTS);

    s->harts = FULMINE_HARTS(dev);
    object_property_add_child(OBJECT(s), "harts", OBJECT(dev));
    qdev_prop_set_uint32(dev, "num-harts", FULMINE_MAX_HARTS);
    qdev_prop_set_string(dev, "cpu-type", MACHINE(s)->cpu_type);
    qdev_prop_set_uint64(dev, "resetvec", FULMINE_ROM_BASE);
    qdev_prop_set_bit(dev, "full-speed", s->full_speed);
    sysbus_realize_and_unref(SYS_BUS_DEVICE(dev), &error_fatal);
}

static void refuse_store(void *opaque, hwaddr offset, uint64_t value,
                         unsigned size)
{
    MemoryRegion *rom = opaque;

    qemu_log_mask(
        LOG_GUEST_ERROR,
        "fulmine: ignored a store to read-only memory at 0x%08" HWADDR_PRIx
        "\n",
        rom->addr + offset);
}

static void map_read_only(MemoryRegion *rom, const char *name, hwaddr base,
                          uint64_t size)
{
    static const MemoryRegionOps ops = {
        .write = refuse_store,
        .endianness = DEVICE_LITTLE_ENDIAN,
        .valid.unaligned = true,
        .impl.unaligned = true,
    };

    memory_region_init_rom_device(rom, NULL, &ops, rom, name, size,
                                  &error_fatal);
    memory_region_add_subregion(get_system_memory(), base, rom);
}

static void map_ram(MemoryRegion *ram, const char *name, hwaddr base,
                    uint64_t size)
{
    memory_region_init_ram(ram, NULL, name, size, &error_fatal);
    memory_region_add_subregion(get_system_memory(), base, ram);
}

/* To the harts the flash is a ROM. The core programs it. */
static void create_memories(FulmineMachine *s)
{
    map_ram(&s->l1, "fulmine.l1", FULMINE_L1_BASE, FULMINE_L1_SIZE);
    memory_region_add_subregion(get_system_memory(), FULMINE_L2_BASE,
                                MACHINE(s)->ram);
    map_ram(&s->crypto_sram, "fulmine.crypto-sram", FULMINE_CRYPTO_SRAM_BASE,
            FULMINE_CRYPTO_SRAM_SIZE);
    map_read_only(&s->rom, "fulmine.rom", FULMINE_ROM_BASE, FULMINE_ROM_SIZE);
    map_read_only(&s->flash, "fulmine.flash", FULMINE_FLASH_BASE,
                  FULMINE_FLASH_SIZE);
}

static void create_chip(FulmineMachine *s)
{
    DeviceState *dev = qdev_new(TYPE_FULMINE_CHIP);

    object_property_add_child(OBJECT(s), "chip", OBJECT(dev));
    qdev_prop_set_string(dev, "core", s->core_path);
    if (s->board_path) {
        qdev_prop_set_string(dev, "board", s->board_path);
    }
    object_property_set_link(OBJECT(dev), "harts", OBJECT(s->harts),
                             &error_abort);
    sysbus_realize_and_unref(SYS_BUS_DEVICE(dev), &error_fatal);
    for (int i = 1; i < FULMINE_PLIC_SOURCES; i++) {
        qdev_connect_gpio_out_named(dev, "irq", i, plic_source(s, i));
    }
    for (int i = 0; i < SIFIVE_GPIO_PINS; i++) {
        qdev_connect_gpio_out_named(dev, "pin", i,
                                    qdev_get_gpio_in(s->gpio, i));
    }
}

/* Realize @dev at @base, with @irqs lines from the source @first_irq up. */
static void attach(FulmineMachine *s, DeviceState *dev, hwaddr base,
                   int first_irq, int irqs)
{
    sysbus_realize_and_unref(SYS_BUS_DEVICE(dev), &error_fatal);
    sysbus_mmio_map(SYS_BUS_DEVICE(dev), 0, base);
    for (int i = 0; i < irqs; i++) {
        sysbus_connect_irq(SYS_BUS_DEVICE(dev), i,
                           plic_source(s, first_irq + i));
    }
}

/* Only the transport: "-device virtio-net-device" plugs into it. */
static void create_network(FulmineMachine *s)
{
    DeviceState *dev = qdev_new(TYPE_VIRTIO_MMIO);

    qdev_prop_set_bit(dev, "force-legacy", false);
    attach(s, dev, FULMINE_VIRTIO_BASE, FULMINE_VIRTIO_IRQ, 1);
}

static void check_options(FulmineMachine *s)
{
    MachineState *machine = MACHINE(s);

    if (!s->core_path) {
        error_report("the fulmine machine needs core=PATH of libfulmine.so");
        exit(EXIT_FAILURE);
    }
    if (machine->ram_size != FULMINE_L2_SIZE ||
        machine->smp.cpus != FULMINE_MAX_HARTS) {
        error_report("the fulmine machine's memory and harts are fixed");
        exit(EXIT_FAILURE);
    }
}

static void fulmine_machine_init(MachineState *machine)
{
    FulmineMachine *s = FULMINE_MACHINE(machine);

    check_options(s);
    create_harts(s);
    create_memories(s);
    s->plic = fulmine_plic_create(FULMINE_PLIC_BASE);
    fulmine_console_create(FULMINE_UART_BASE, plic_source(s, FULMINE_UART_IRQ),
                           s->harts);
    create_network(s);
    s->gpio = qdev_new(TYPE_SIFIVE_GPIO);
    attach(s, s->gpio, FULMINE_GPIO_BASE, FULMINE_GPIO_IRQ, SIFIVE_GPIO_PINS);
    attach(s, fulmine_spi_new(), FULMINE_SPI_BASE, FULMINE_SPI_IRQ, 1);
    attach(s, qdev_new(TYPE_FULMINE_I2C), FULMINE_I2C_BASE, 0, 0);
    create_chip(s);
    fulmine_stock_gate(s->harts->core);
    if (s->snapshot_path) {
        fulmine_snapshot_at(s->harts, s->snapshot_ns, s->snapshot_path);
    }
}

static void set_core(Object *obj, const char *value, Error **errp)
{
    FULMINE_MACHINE(obj)->core_path = g_strdup(value);
}

static void set_board(Object *obj, const char *value, Error **errp)
{
    FULMINE_MACHINE(obj)->board_path = g_strdup(value);
}

static void set_snapshot(Object *obj, const char *value, Error **errp)
{
    FULMINE_MACHINE(obj)->snapshot_path = g_strdup(value);
}

static void set_full_speed(Object *obj, bool value, Error **errp)
{
    FULMINE_MACHINE(obj)->full_speed = value;
}

static void fulmine_machine_instance_init(Object *obj)
{
    object_property_add_uint64_ptr(obj, "save-at",
                                   &FULMINE_MACHINE(obj)->snapshot_ns,
                                   OBJ_PROP_FLAG_READWRITE);
    object_property_set_description(obj, "save-at",
                                    "When to save, in the chip's nanoseconds");
}

static void fulmine_machine_class_init(ObjectClass *oc, void *data)
{
    static const char *const cpu_types[] = { TYPE_RISCV_CPU_SIFIVE_E31, NULL };
    MachineClass *mc = MACHINE_CLASS(oc);

    mc->desc = "Fulmine secure IoT chip";
    mc->init = fulmine_machine_init;
    mc->min_cpus = mc->max_cpus = mc->default_cpus = FULMINE_MAX_HARTS;
    mc->default_cpu_type = cpu_types[0];
    mc->valid_cpu_types = cpu_types;
    mc->default_ram_id = "fulmine.l2";
    mc->default_ram_size = FULMINE_L2_SIZE;

    object_class_property_add_str(oc, "core", NULL, set_core);
    object_class_property_set_description(oc, "core", "Path of libfulmine.so");
    object_class_property_add_str(oc, "board", NULL, set_board);
    object_class_property_set_description(oc, "board", "The core's board file");
    object_class_property_add_str(oc, "save", NULL, set_snapshot);
    object_class_property_set_description(
        oc, "save", "Write a snapshot to this file at save-at, then end");
    object_class_property_add_bool(oc, "full-speed", NULL, set_full_speed);
    object_class_property_set_description(
        oc, "full-speed", "Let the chip's time run ahead of the host's");
}

static const TypeInfo fulmine_machine_types[] = {
    {
        .name = TYPE_FULMINE_MACHINE,
        .parent = TYPE_MACHINE,
        .instance_size = sizeof(FulmineMachine),
        .instance_init = fulmine_machine_instance_init,
        .class_init = fulmine_machine_class_init,
    },
};

DEFINE_TYPES(fulmine_machine_types)
