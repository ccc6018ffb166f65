# SPDX-License-Identifier: Apache-2.0

sample:
  name: Face detection
tests:
  sample.fulmine.face:
    platform_allow: fulmine
    integration_platforms: [fulmine]
    harness: robot
    harness_config:
      robot_testsuite: face.robot
