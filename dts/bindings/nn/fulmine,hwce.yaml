# SPDX-License-Identifier: Apache-2.0

description: |
  HWCE, the cluster's convolution engine.

compatible: "fulmine,hwce"

include: base.yaml

properties:
  reg:
    required: true

  interrupts:
    required: true
