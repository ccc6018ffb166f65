# SPDX-License-Identifier: Apache-2.0

sample:
  name: Sponge
tests:
  sample.fulmine.sponge:
    platform_allow: fulmine
    integration_platforms: [fulmine]
    harness: console
    harness_config:
      type: multi_line
      regex:
        - "Sealed: 407dbf91e3bd6d6d18445addb3f5bd037c939c9377772c"
        - "Opened: Fulmine"
        - "With one bit changed: refused"
