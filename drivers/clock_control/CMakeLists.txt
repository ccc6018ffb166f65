# SPDX-License-Identifier: Apache-2.0

if(CONFIG_FULMINE_CLOCK_CONTROL)
  zephyr_library_amend()
  zephyr_library_sources(clock_control_fulmine.c)
endif()
