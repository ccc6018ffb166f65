# SPDX-License-Identifier: Apache-2.0

description: |
  The board's watchdog, with one time-out and an optional warning.

compatible: "fulmine,watchdog"

include: base.yaml

properties:
  reg:
    required: true

  interrupts:
    required: true
