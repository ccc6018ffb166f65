# SPDX-License-Identifier: Apache-2.0

description: |
  The power manager. The cluster's clock follows from its operating mode and
  its supply, which can both be changed at run time too.

compatible: "fulmine,power"

include: [base.yaml, clock-controller.yaml]

properties:
  reg:
    required: true

  "#clock-cells":
    const: 0

  operating-mode:
    type: string
    default: cry-cnn-sw
    enum: [cry-cnn-sw, kec-cnn-sw, sw]
    description: |
      The mode at boot. The default is that after reset, and the only one
      with AES. kec-cnn-sw is faster, and sw, without any engine, the fastest.

  supply-millivolt:
    type: int
    default: 800
    description: |
      The supply at boot, 800 to 1200. The default is that after reset.
