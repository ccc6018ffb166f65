# SPDX-License-Identifier: Apache-2.0

if(CONFIG_FULMINE_FRAM)
  zephyr_library_amend()
  zephyr_library_sources(eeprom_fulmine_fram.c)
endif()
