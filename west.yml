# SPDX-License-Identifier: Apache-2.0

manifest:
  version: "0.13"

  self:
    path: fulmine

  remotes:
    - name: zephyrproject-rtos
      url-base: https://github.com/zephyrproject-rtos

  projects:
    - name: zephyr
      remote: zephyrproject-rtos
      revision: v4.3.0
      import:
        name-allowlist:
          - mbedtls
