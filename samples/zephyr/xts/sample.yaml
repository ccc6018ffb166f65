# SPDX-License-Identifier: Apache-2.0

sample:
  name: XTS
common:
  harness: console
  harness_config:
    type: multi_line
    regex:
      - "Encrypted: 1e0c3b7a3f6ffabbd8e79fcbf368c4a544324de06abbfd8445"
      - "Decrypted: Any length from 16 bytes"
tests:
  sample.fulmine.xts:
    platform_allow: fulmine
    integration_platforms: [fulmine]
  sample.fulmine.xts.software:
    extra_dtc_overlay_files: [software.overlay]
    integration_platforms: [native_sim/native/64]
