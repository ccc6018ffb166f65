# SPDX-License-Identifier: Apache-2.0

description: |
  The cluster's event unit, which forks work onto harts 1 to 3 and joins it.
  It wakes hart 0 through the machine software interrupt.

compatible: "fulmine,event-unit"

include: base.yaml

properties:
  reg:
    required: true

  interrupts-extended:
    required: true
