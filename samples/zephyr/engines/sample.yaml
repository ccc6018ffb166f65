# SPDX-License-Identifier: Apache-2.0

sample:
  name: One application on four crypto engines
common:
  platform_allow: fulmine
  integration_platforms: [fulmine]
  harness: console
tests:
  sample.fulmine.engines.hwcrypt:
    harness_config:
      type: multi_line
      regex:
        - "Engine: fulmine,hwcrypt"
        - "Encrypted: 70e3f7301e02202a3655df7c6e9da3fea11ece8d409a605f0d83f509f7054dad"
        - "Decrypted: The same app on every engine"
  sample.fulmine.engines.facv:
    required_snippets: [fulmine-fac-v]
    harness_config:
      type: multi_line
      regex:
        - "Engine: fulmine,facv"
        - "Encrypted: 70e3f7301e02202a3655df7c6e9da3fea11ece8d409a605f0d83f509f7054dad"
        - "Decrypted: The same app on every engine"
  sample.fulmine.engines.recryptor:
    required_snippets: [fulmine-recryptor]
    harness_config:
      type: multi_line
      regex:
        - "Engine: fulmine,recryptor"
        - "Encrypted: 70e3f7301e02202a3655df7c6e9da3fea11ece8d409a605f0d83f509f7054dad"
        - "Decrypted: The same app on every engine"
        - "SHA3-256: 3a985da74fe225b2045c172d6bd390bd855f086e3e9d525b46bfe24511431532"
  sample.fulmine.engines.hask:
    required_snippets: [fulmine-hask]
    harness_config:
      type: multi_line
      regex:
        - "Engine: fulmine,hask"
        - "Encrypted: 70e3f7301e02202a3655df7c6e9da3fea11ece8d409a605f0d83f509f7054dad"
        - "Decrypted: The same app on every engine"
        - "MD5: 900150983cd24fb0d6963f7d28e17f72"
        - "SHA-1: a9993e364706816aba3e25717850c26c9cd0d89d"
