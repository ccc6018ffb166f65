# SPDX-License-Identifier: Apache-2.0

sample:
  name: Convolution
common:
  harness: console
  harness_config:
    type: multi_line
    regex:
      - "Edges, found"
      - '\.\+----\+\.'
      - '\.\|\+--\+\|\.'
      - '\.\|\|\.\.\|\|\.'
tests:
  sample.fulmine.nn:
    platform_allow: fulmine
    integration_platforms: [fulmine]
  sample.fulmine.nn.software:
    extra_dtc_overlay_files: [software.overlay]
    integration_platforms: [native_sim/native/64]
