# SPDX-License-Identifier: Apache-2.0

tests:
  fulmine.regions:
    platform_allow: fulmine
    integration_platforms: [fulmine]
    harness: robot
    harness_config:
      robot_testsuite: regions.robot
