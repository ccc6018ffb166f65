# SPDX-License-Identifier: Apache-2.0

sample:
  name: Cluster
tests:
  sample.fulmine.cluster:
    platform_allow: fulmine
    integration_platforms: [fulmine]
    harness: console
    harness_config:
      type: multi_line
      regex:
        - "Sum on one hart: 53715104"
        - "Sum on four harts: 53715104"
