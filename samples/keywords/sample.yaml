# SPDX-License-Identifier: Apache-2.0

sample:
  name: Keyword spotting
tests:
  sample.fulmine.keywords:
    platform_allow: fulmine
    integration_platforms: [fulmine]
    # It needs a network and a sound, which `fulmine demo` gives it.
    build_only: true
