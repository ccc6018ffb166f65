# SPDX-License-Identifier: Apache-2.0

sample:
  name: Thread-Metric under an encrypted UDP echo
tests:
  sample.fulmine.thread_metric:
    platform_allow: fulmine
    integration_platforms: [fulmine]
    # It needs run.py as its client.
    build_only: true
