# SPDX-License-Identifier: GPL-2.0-or-later
# The build puts the core's headers and the memory map into include/fulmine/.
riscv_ss.add(files(
  'console.c',
  'coprocessor.c',
  'counters.c',
  'device.c',
  'feed.c',
  'harts.c',
  'i2c.c',
  'library.c',
  'machine.c',
  'plic.c',
  'snapshot.c',
  'spi.c',
  'stock.c',
  'traffic.c',
  'turns.c',
))

# QEMU's own sensors. Naming them in the devices list would recompile nearly everything.
riscv_ss.add(files(
  '../../sensor/dps310.c',
  '../../sensor/emc141x.c',
  '../../sensor/lsm303dlhc_mag.c',
  '../../sensor/tmp105.c',
  '../../sensor/tmp421.c',
))
