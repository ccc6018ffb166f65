# SPDX-License-Identifier: Apache-2.0

identifier: fulmine
name: Fulmine virtual development kit
vendor: fulmine
type: sim
arch: riscv
ram: 192
flash: 1536
toolchain:
  - zephyr
  - cross-compile
simulation:
  - name: renode
  - name: qemu
supported:
  - adc
  - crypto
  - dma
  - eeprom
  - entropy
  - flash
  - gpio
  - i2c
  - netif:eth
  - spi
  - uart
  - watchdog
testing:
  # Renode starts slowly, and installs itself on first use.
  timeout_multiplier: 4
  renode:
    uart: sysbus.uart
    resc: boards/fulmine/fulmine/support/fulmine.resc
