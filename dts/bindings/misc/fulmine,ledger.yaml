# SPDX-License-Identifier: Apache-2.0

description: |
  The ledger, which counts cycles and energy for named regions.

compatible: "fulmine,ledger"

include: base.yaml

properties:
  reg:
    required: true
