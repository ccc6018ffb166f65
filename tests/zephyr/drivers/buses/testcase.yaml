# SPDX-License-Identifier: Apache-2.0

tests:
  fulmine.drivers.buses:
    tags: [drivers, gpio, i2c, spi]
    platform_allow: fulmine
    integration_platforms: [fulmine]
    simulation_exclude: [qemu]
