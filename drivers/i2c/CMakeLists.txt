# SPDX-License-Identifier: Apache-2.0

if(CONFIG_FULMINE_I2C)
  zephyr_library_amend()
  zephyr_library_sources(i2c_fulmine.c)
endif()
