# SPDX-License-Identifier: Apache-2.0

description: |
  The ADC on the uDMA. It plays the run's input file, at the file's own rate.

compatible: "fulmine,adc"

include: adc-controller.yaml

properties:
  reg:
    required: true

  interrupts:
    required: true

  "#io-channel-cells":
    const: 1

io-channel-cells:
  - input
