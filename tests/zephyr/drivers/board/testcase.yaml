# SPDX-License-Identifier: Apache-2.0

tests:
  fulmine.drivers.board:
    tags: [drivers, adc, dma, eeprom, entropy, flash, watchdog]
    platform_allow: fulmine
    integration_platforms: [fulmine]
