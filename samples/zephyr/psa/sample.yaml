# SPDX-License-Identifier: Apache-2.0

sample:
  name: PSA Crypto
tests:
  sample.fulmine.psa:
    platform_allow: fulmine
    integration_platforms: [fulmine]
    harness: console
    harness_config:
      type: one_line
      regex:
        - "Every message came back"
