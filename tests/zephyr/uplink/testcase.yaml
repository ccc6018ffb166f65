# SPDX-License-Identifier: Apache-2.0

tests:
  fulmine.uplink:
    platform_allow: fulmine
    integration_platforms: [fulmine]
    harness: robot
    harness_config:
      robot_testsuite: uplink.robot
