# SPDX-License-Identifier: Apache-2.0

description: |
  Reset, the reset's cause, the frames' stream number and the end of a run.

compatible: "fulmine,soc-control"

include: base.yaml

properties:
  reg:
    required: true
