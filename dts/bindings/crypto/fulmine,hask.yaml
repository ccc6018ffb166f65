# SPDX-License-Identifier: Apache-2.0

description: |
  HASK, an array of programmable nano-processors for ciphers and hashes. It is
  an add-on of the board, which the snippet fulmine-hask enables.

compatible: "fulmine,hask"

include: base.yaml

properties:
  reg:
    required: true
