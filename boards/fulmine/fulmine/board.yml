# SPDX-License-Identifier: Apache-2.0

board:
  name: fulmine
  full_name: Fulmine virtual development kit
  vendor: fulmine
  socs:
    - name: fulmine
