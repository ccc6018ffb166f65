# SPDX-License-Identifier: Apache-2.0

description: |
  Recryptor, an add-on of the board: an SRAM bank with logic, a shifter, a
  rotator and an S-box, on which AES, binary fields and Keccak are programs.

compatible: "fulmine,recryptor"

include: base.yaml

properties:
  reg:
    required: true

  no-state-machines:
    type: boolean
    description: |
      The hart issues every command of a program, as on a chip that was built
      without the optional state machines. The results are the same.
