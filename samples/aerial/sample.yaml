# SPDX-License-Identifier: Apache-2.0

sample:
  name: Aerial surveillance with an encrypted network
tests:
  sample.fulmine.aerial:
    platform_allow: fulmine
    integration_platforms: [fulmine]
    # It needs an input, which `fulmine run` gives it.
    build_only: true
