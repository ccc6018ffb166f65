# SPDX-License-Identifier: Apache-2.0

common:
  tags: [drivers, crypto]
  platform_allow: fulmine
  integration_platforms: [fulmine]
tests:
  fulmine.drivers.crypto: {}
  fulmine.drivers.crypto.options:
    extra_dtc_overlay_files: [app.overlay, options.overlay]
    timeout: 180
