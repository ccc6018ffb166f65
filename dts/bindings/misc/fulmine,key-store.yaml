# SPDX-License-Identifier: Apache-2.0

description: |
  Sixteen key slots that only the host writes.

compatible: "fulmine,key-store"

include: base.yaml

properties:
  reg:
    required: true
