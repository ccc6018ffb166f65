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

  vref-mv:
    type: int
    required: true
    description: |
      The internal reference, in millivolts, up to 65535. The input's numbers
      are codes, of which 2^resolution make this voltage.

  "#io-channel-cells":
    const: 1

io-channel-cells:
  - input
