/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "qemu/osdep.h"
#include "fulmine/regs/map.h"
#include "qemu/log.h"
#include "exec/address-spaces.h"
#include "exec/memory.h"
#include "stock.h"

typedef struct Gate {
    const char *name;
    hwaddr base;
    uint64_t size;

    const FulmineLibrary *core;
    MemoryRegion front;
    MemoryRegion back;
    AddressSpace part;
} Gate;

static struct fulmine_stock_access find(Gate *s, hwaddr offset, unsigned size)
{
    struct fulmine_stock_access access =
        s->core->stock_access(s->base + offset, size);

    if (!access.width) {
        qemu_log_mask(LOG_GUEST_ERROR,
                      "fulmine: %s: ignored a %u-byte access at 0x%" HWADDR_PRIx
                      "\n",
                      s->name, size, offset);
    }
    return access;
}

static uint64_t gate_read(void *opaque, hwaddr offset, unsigned size)
{
    Gate *s = opaque;
    struct fulmine_stock_access access = find(s, offset, size);
    uint32_t value = 0;

    if (access.readable) {
        value = access.width == 1 ? ldub_phys(&s->part, offset)
                                  : ldl_le_phys(&s->part, offset & ~3);
    }
    return ((value & access.readable) | access.constant) >> offset % 4 * 8;
}

static void gate_write(void *opaque, hwaddr offset, uint64_t value,
                       unsigned size)
{
    Gate *s = opaque;
    struct fulmine_stock_access access = find(s, offset, size);

    if (access.writable && access.width == 1) {
        stb_phys(&s->part, offset, value & access.writable);
    } else if (access.writable) {
        stl_le_phys(&s->part, offset, value & access.writable);
    }
}

static void install(Gate *s)
{
    static const MemoryRegionOps ops = {
        .read = gate_read,
        .write = gate_write,
        .endianness = DEVICE_LITTLE_ENDIAN,
    };
    MemoryRegion *bus = get_system_memory();
    MemoryRegion *region, *next;

    memory_region_init(&s->back, NULL, NULL, s->size);
    QTAILQ_FOREACH_SAFE(region, &bus->subregions, subregions_link, next)
    {
        hwaddr offset = region->addr - s->base;

        if (offset < s->size) {
            memory_region_del_subregion(bus, region);
            memory_region_add_subregion_overlap(&s->back, offset, region,
                                                region->priority);
        }
    }
    address_space_init(&s->part, &s->back, s->name);
    memory_region_init_io(&s->front, NULL, &ops, s, s->name, s->size);
    memory_region_add_subregion(bus, s->base, &s->front);
}

void fulmine_stock_gate(const FulmineLibrary *core)
{
    static Gate gates[] = {
        { "plic", FULMINE_PLIC_BASE, FULMINE_PLIC_SIZE },
        { "uart", FULMINE_UART_BASE, FULMINE_UART_SIZE },
        { "virtio", FULMINE_VIRTIO_BASE, FULMINE_VIRTIO_SIZE },
        { "gpio", FULMINE_GPIO_BASE, FULMINE_GPIO_SIZE },
        { "spi", FULMINE_SPI_BASE, FULMINE_SPI_SIZE },
        { "i2c", FULMINE_I2C_BASE, FULMINE_I2C_SIZE },
    };

    for (int i = 0; i < ARRAY_SIZE(gates); i++) {
        gates[i].core = core;
        install(&gates[i]);
    }
}
