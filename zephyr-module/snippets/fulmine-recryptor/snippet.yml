# SPDX-License-Identifier: Apache-2.0

name: fulmine-recryptor
append:
  EXTRA_DTC_OVERLAY_FILE: recryptor.overlay
