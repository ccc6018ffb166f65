/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "qemu/osdep.h"
#include "hw/qdev-properties.h"
#include "hw/ssi/ssi.h"
#include "hw/ssi/sifive_spi.h"
#include "migration/vmstate.h"
#include "spi.h"

#define CHIP_SELECTS 4

/* What is sent leaves at once, so that FIFO is always empty. */
static const VMStateDescription vmstate_spi = {
    .name = "fulmine-spi",
    .version_id = 1,
    .minimum_version_id = 1,
    .fields =
        (const VMStateField[]){
            VMSTATE_UINT32_ARRAY(regs, SiFiveSPIState, SIFIVE_SPI_REG_NUM),
            VMSTATE_FIFO8(rx_fifo, SiFiveSPIState),
            VMSTATE_END_OF_LIST(),
        },
};

DeviceState *fulmine_spi_new(void)
{
    DeviceState *dev = qdev_new(TYPE_SIFIVE_SPI);

    qdev_prop_set_uint32(dev, "num-cs", CHIP_SELECTS);
    vmstate_register(VMSTATE_IF(dev), 0, &vmstate_spi, dev);
    return dev;
}
