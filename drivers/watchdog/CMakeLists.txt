# SPDX-License-Identifier: Apache-2.0

if(CONFIG_FULMINE_WATCHDOG)
  zephyr_library_amend()
  zephyr_library_sources(wdt_fulmine.c)
endif()
