# SPDX-License-Identifier: Apache-2.0

if(CONFIG_FULMINE_PARTS)
  zephyr_include_directories(${FULMINE_DIR}/firmware/hal/include)
  zephyr_compile_definitions(FULMINE_HAL_PARTS)
  fulmine_firmware_sources(hal/hwce.c hal/hwcrypt.c hal/job.c lib/l1/l1.c ports/plain/copy.c)
  target_sources(fulmine_firmware PRIVATE cluster.c ../soc/fulmine/memory.c)
endif()
