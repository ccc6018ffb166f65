# SPDX-License-Identifier: Apache-2.0

sample:
  name: Recryptor
tests:
  sample.fulmine.recryptor:
    platform_allow: fulmine
    integration_platforms: [fulmine]
    harness: console
    harness_config:
      type: multi_line
      regex:
        - "The rows differ in 31 bits"
        - "z\\^200 z\\^40 = z\\^81 \\+ z\\^7"
        - "SHA3-256 of abc: 3a985da74fe225b2045c172d6bd390bd855f086e3e9d525b46bfe24511431532"
