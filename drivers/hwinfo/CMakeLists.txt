# SPDX-License-Identifier: Apache-2.0

if(CONFIG_FULMINE_HWINFO)
  zephyr_library_amend()
  zephyr_library_sources(hwinfo_fulmine.c)
endif()
