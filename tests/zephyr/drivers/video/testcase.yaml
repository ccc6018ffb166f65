# SPDX-License-Identifier: Apache-2.0

tests:
  fulmine.drivers.video:
    tags: [drivers, video]
    platform_allow: fulmine
    integration_platforms: [fulmine]
