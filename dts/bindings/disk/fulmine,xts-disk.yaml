# SPDX-License-Identifier: Apache-2.0

description: |
  A disk that keeps its sectors on another, encrypted with XTS-AES.

    secret {
        compatible = "fulmine,xts-disk";
        disk-name = "secret";
        backing-disk = <&flash_disk>;
        crypto = <&hwcrypt>;
        key-slot = <6>;
    };

compatible: "fulmine,xts-disk"

include: base.yaml

properties:
  disk-name:
    type: string
    required: true
    description: The name for the disk access API and for file systems.

  backing-disk:
    type: phandle
    required: true
    description: |
      A node with a disk-name, and with a sector-size unless that is 512.
      Its last sector tells whether the key is right, and holds no data.

  crypto:
    type: phandle
    required: true
    description: One of Fulmine's crypto devices.

  key-slot:
    type: int
    description: |
      The key store's slot with the key. Slot 6 is made for this, and only
      HWCRYPT can use it. Disks that share a key show which of their sectors
      are equal. Without a slot, call fulmine_xts_disk_set_key().
