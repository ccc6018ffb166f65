# SPDX-License-Identifier: Apache-2.0

description: |
  HWCRYPT, the cluster's engine for AES-128 and the Keccak-f[400] sponge.

compatible: "fulmine,hwcrypt"

include: base.yaml

properties:
  reg:
    required: true

  interrupts:
    required: true
