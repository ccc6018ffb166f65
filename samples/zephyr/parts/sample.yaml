# SPDX-License-Identifier: Apache-2.0

sample:
  name: The accelerators on another board
tests:
  sample.fulmine.parts:
    platform_allow: m2gl025_miv
    integration_platforms: [m2gl025_miv]
    harness: robot
    harness_config:
      robot_testsuite: parts.robot
