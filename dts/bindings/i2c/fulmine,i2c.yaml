# SPDX-License-Identifier: Apache-2.0

description: |
  The board's OpenCores I2C master.

compatible: "fulmine,i2c"

include: i2c-controller.yaml

properties:
  reg:
    required: true
