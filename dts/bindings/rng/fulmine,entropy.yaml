# SPDX-License-Identifier: Apache-2.0

description: |
  The board's source of random numbers.

compatible: "fulmine,entropy"

include: base.yaml

properties:
  reg:
    required: true
