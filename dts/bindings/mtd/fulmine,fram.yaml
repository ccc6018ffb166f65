# SPDX-License-Identifier: Apache-2.0

description: |
  The uDMA channel to the FRAM on the quad SPI bus.

compatible: "fulmine,fram"

include: eeprom-base.yaml

properties:
  reg:
    required: true

  interrupts:
    required: true

  size:
    required: true
