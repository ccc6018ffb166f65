# SPDX-License-Identifier: Apache-2.0

sample:
  name: Operating points
tests:
  sample.fulmine.power:
    platform_allow: fulmine
    integration_platforms: [fulmine]
    harness: console
    harness_config:
      type: multi_line
      regex:
        - "cry-cnn-sw at 0.8 V: 85 MHz"
        - "sw at 0.8 V: 120 MHz"
        - "sw at 1.2 V: [0-9]{3} MHz"
