# SPDX-License-Identifier: Apache-2.0

description: |
  The cluster's DMA engine. It copies between L1 and L2; the driver makes other
  copies in two steps. Its channels are the driver's, and share one queue.

compatible: "fulmine,dma"

include: dma-controller.yaml

properties:
  reg:
    required: true

  interrupts:
    required: true

  dma-channels:
    required: true

  "#dma-cells":
    const: 1

dma-cells:
  - channel
