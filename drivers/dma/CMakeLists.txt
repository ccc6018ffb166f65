# SPDX-License-Identifier: Apache-2.0

if(CONFIG_FULMINE_DMA)
  zephyr_library_amend()
  zephyr_library_sources(dma_fulmine.c)
endif()
