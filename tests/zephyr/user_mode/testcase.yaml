# SPDX-License-Identifier: Apache-2.0

tests:
  fulmine.user_mode:
    tags: [kernel, userspace]
    platform_allow: fulmine
    integration_platforms: [fulmine]
    ignore_faults: true
