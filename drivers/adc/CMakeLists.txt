# SPDX-License-Identifier: Apache-2.0

if(CONFIG_FULMINE_ADC)
  zephyr_library_amend()
  zephyr_library_sources(adc_fulmine.c)
endif()
