# SPDX-License-Identifier: Apache-2.0

name: fulmine-fac-v
append:
  EXTRA_DTC_OVERLAY_FILE: fac-v.overlay
