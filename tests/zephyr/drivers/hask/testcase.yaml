# SPDX-License-Identifier: Apache-2.0

tests:
  fulmine.drivers.hask:
    tags: [drivers, crypto]
    platform_allow: fulmine
    integration_platforms: [fulmine]
