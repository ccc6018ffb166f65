# SPDX-License-Identifier: GPL-2.0-or-later
# Any change to this list recompiles nearly all of QEMU.

# The baseline for speed. It also brings the ACLINT, PLIC, 16550 and virtio-mmio.
CONFIG_RISCV_VIRT=y

# What the fulmine machine needs beyond that.
CONFIG_GENERIC_LOADER=y
CONFIG_I2C=y
CONFIG_SIFIVE_GPIO=y
CONFIG_SIFIVE_SPI=y
CONFIG_UNIMP=y
CONFIG_VIRTIO_NET=y
