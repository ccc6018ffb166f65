# SPDX-License-Identifier: Apache-2.0

sample:
  name: A stock Renode sensor
tests:
  sample.fulmine.sensor:
    platform_allow: fulmine
    integration_platforms: [fulmine]
    simulation_exclude: [qemu]
    harness: console
    harness_config:
      type: multi_line
      regex:
        - "Temperature: 21 C"
        - "Humidity: 45 %"
