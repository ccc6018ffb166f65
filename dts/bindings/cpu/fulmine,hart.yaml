# SPDX-License-Identifier: Apache-2.0

description: |
  An RV32IMAC hart, which stands in for one of the chip's OR10N cores.

compatible: "fulmine,hart"

include: riscv,cpus.yaml
