# SPDX-License-Identifier: Apache-2.0

common:
  tags: [drivers, disk]
  platform_allow: fulmine
  integration_platforms: [fulmine]
tests:
  fulmine.drivers.disk: {}
