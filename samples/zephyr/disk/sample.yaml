# SPDX-License-Identifier: Apache-2.0

sample:
  name: Encrypted disk
tests:
  sample.fulmine.disk:
    platform_allow: fulmine
    integration_platforms: [fulmine]
    modules: [littlefs]
    harness: console
    harness_config:
      type: multi_line
      regex:
        - "^Patient 17, visit 1"
        - "The flash shows the name 0 times"
