# SPDX-License-Identifier: GPL-2.0-or-later
# The build puts the core's chip.h and the memory map into include/fulmine/.
riscv_ss.add(files(
  'clock.c',
  'console.c',
  'coprocessor.c',
  'device.c',
  'harts.c',
  'library.c',
  'machine.c',
  'plic.c',
  'snapshot.c',
  'timer.c',
))
