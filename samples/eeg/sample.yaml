# SPDX-License-Identifier: Apache-2.0

sample:
  name: EEG seizure detection
tests:
  sample.fulmine.eeg:
    platform_allow: fulmine
    integration_platforms: [fulmine]
    harness: robot
    harness_config:
      robot_testsuite: eeg.robot
