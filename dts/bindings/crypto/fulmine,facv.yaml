# SPDX-License-Identifier: Apache-2.0

description: |
  FAC-V, an AES coprocessor and an add-on of the board. Its paper fixes the
  coupling and the datapath at synthesis; here the driver selects them at boot:

    &facv {
            status = "okay";
            coupling = "mmio";
            datapath = "fully-unrolled";
    };

compatible: "fulmine,facv"

include: base.yaml

properties:
  reg:
    required: true

  coupling:
    type: string
    default: "rocc-mem"
    enum: ["rocc", "rocc-mem", "mmio"]
    description: |
      How data reaches the engine: in the operands of custom instructions, by
      the engine's own loads and stores, or through registers. The default is
      the fastest.

  datapath:
    type: string
    default: "rolled"
    enum: ["rolled", "partly-unrolled", "fully-unrolled"]
    description: |
      Whether a cycle does one round, two or all. The default is the one that
      the paper measures on its FPGA.
