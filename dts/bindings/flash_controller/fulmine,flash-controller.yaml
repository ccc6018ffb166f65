# SPDX-License-Identifier: Apache-2.0

description: |
  The uDMA channel to the NOR flash on the quad SPI bus.

compatible: "fulmine,flash-controller"

include: flash-controller.yaml

properties:
  reg:
    required: true

  interrupts:
    required: true
