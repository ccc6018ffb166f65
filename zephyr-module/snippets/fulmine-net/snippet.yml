# SPDX-License-Identifier: Apache-2.0

name: fulmine-net
append:
  EXTRA_CONF_FILE: net.conf
