# SPDX-License-Identifier: Apache-2.0

if(CONFIG_FULMINE_FLASH)
  zephyr_library_amend()
  zephyr_library_sources(flash_fulmine.c)
endif()
