# SPDX-License-Identifier: Apache-2.0

sample:
  name: A 1D network on ADC data
tests:
  sample.fulmine.waveform:
    platform_allow: fulmine
    integration_platforms: [fulmine]
    # It needs an input, which `fulmine run` gives it.
    build_only: true
