# SPDX-License-Identifier: Apache-2.0

description: |
  The camera on the uDMA. It shows the run's photos, one in each frame.

compatible: "fulmine,camera"

include: base.yaml

properties:
  reg:
    required: true

  interrupts:
    required: true
