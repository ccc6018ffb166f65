# SPDX-License-Identifier: Apache-2.0

sample:
  name: EEG seizure detection
common:
  platform_allow: fulmine
  integration_platforms: [fulmine]
  harness: robot
  harness_config:
    robot_testsuite: eeg.robot
tests:
  sample.fulmine.eeg: {}
  sample.fulmine.eeg.facv:
    required_snippets: [fulmine-fac-v]
  sample.fulmine.eeg.recryptor:
    required_snippets: [fulmine-recryptor]
  sample.fulmine.eeg.hask:
    required_snippets: [fulmine-hask]
