# SPDX-License-Identifier: Apache-2.0

description: |
  An RV32IMAC hart, which stands in for one of the chip's OR10N cores.

compatible: "fulmine,hart"

# Zephyr 4.3's riscv,cpus.yaml requires riscv,isa, which 4.4 deprecates for the two below.
include: cpu.yaml

properties:
  riscv,isa-base:
    type: string
    required: true
    description: The base instruction set.

  riscv,isa-extensions:
    type: string-array
    required: true
    description: Its extensions, from which Zephyr 4.4 derives the compiler's options.
