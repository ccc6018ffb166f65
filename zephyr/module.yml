# SPDX-License-Identifier: Apache-2.0

name: fulmine
build:
  cmake: zephyr-module
  kconfig: zephyr-module/Kconfig
  settings:
    board_root: .
    dts_root: .
    snippet_root: zephyr-module
    soc_root: zephyr-module
runners:
  - file: zephyr-module/scripts/runner.py
samples:
  - samples
tests:
  - tests/zephyr
