# SPDX-License-Identifier: Apache-2.0

common:
  tags: [drivers, crypto]
  platform_allow: fulmine
  integration_platforms: [fulmine]
tests:
  fulmine.drivers.recryptor: {}
  fulmine.drivers.recryptor.no_state_machines:
    extra_dtc_overlay_files: [app.overlay, hart.overlay]
