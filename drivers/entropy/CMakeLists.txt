# SPDX-License-Identifier: Apache-2.0

if(CONFIG_FULMINE_ENTROPY)
  zephyr_library_amend()
  zephyr_library_sources(entropy_fulmine.c)
endif()
