# SPDX-License-Identifier: Apache-2.0

socs:
  - name: fulmine
