# SPDX-License-Identifier: Apache-2.0

description: |
  HWCRYPT's AES interface, XTS included, in software on Mbed TLS. It lets an
  application that was written for the engine run on any board:

    / {
            chosen {
                    zephyr,crypto = &software_crypto;
            };

            software_crypto: software-crypto {
                    compatible = "fulmine,crypto-software";
            };
    };

compatible: "fulmine,crypto-software"

include: base.yaml
