# SPDX-License-Identifier: Apache-2.0

description: |
  HWCE's convolutions in software, with the same bits. It lets an application
  that was written for the engine run on any board:

    / {
            chosen {
                    fulmine,nn = &software_nn;
            };

            software_nn: software-nn {
                    compatible = "fulmine,nn-software";
            };
    };

compatible: "fulmine,nn-software"

include: base.yaml
