# SPDX-License-Identifier: Apache-2.0

sample:
  name: FAC-V
tests:
  sample.fulmine.facv:
    platform_allow: fulmine
    integration_platforms: [fulmine]
    harness: console
    harness_config:
      type: multi_line
      regex:
        - "devicetree +8ea2b7ca516745bfeafc49904b496089"
        - "rocc-mem +8ea2b7ca516745bfeafc49904b496089"
        - "mmio +8ea2b7ca516745bfeafc49904b496089"
