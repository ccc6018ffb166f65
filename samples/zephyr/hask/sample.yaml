# SPDX-License-Identifier: Apache-2.0

sample:
  name: HASK
tests:
  sample.fulmine.hask:
    platform_allow: fulmine
    integration_platforms: [fulmine]
    harness: console
    harness_config:
      type: multi_line
      regex:
        - "Speck: 8c6fa548 454e028b, in 165 cycles"
        - "Blowfish: 4ef997456198dd78"
        - "SHA-1: a9993e364706816aba3e25717850c26c9cd0d89d"
