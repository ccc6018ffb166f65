# SPDX-License-Identifier: Apache-2.0

manifest:
  version: "0.13"

  self:
    path: fulmine

  remotes:
    - name: zephyrproject-rtos
      url-base: https://github.com/zephyrproject-rtos

  projects:
    # In place of Zephyr's own pin: the first revision that starts a RISC-V image from flash.
    # v2.4.0 needs a newer Zephyr.
    - name: mcuboot
      url: https://github.com/mcu-tools/mcuboot
      revision: 2750a58c21e794108c48e50c9954174a02238934
      path: bootloader/mcuboot

    - name: zephyr
      remote: zephyrproject-rtos
      revision: v4.3.0
      import:
        name-allowlist:
          - fatfs
          - littlefs
          - mbedtls
          - zcbor  # for mcumgr
