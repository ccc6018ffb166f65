# SPDX-License-Identifier: Apache-2.0

name: fulmine-hask
append:
  EXTRA_DTC_OVERLAY_FILE: hask.overlay
