# SPDX-License-Identifier: Apache-2.0

common:
  tags: [drivers, crypto]
  platform_allow: fulmine
  integration_platforms: [fulmine]
tests:
  fulmine.drivers.psa: {}
