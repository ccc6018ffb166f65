# SPDX-License-Identifier: Apache-2.0

if(CONFIG_SOC_FULMINE AND CONFIG_BOOTLOADER_MCUBOOT AND NOT CONFIG_FULMINE_EXIT_ON_HALT)
  zephyr_library_named(fulmine_halt)
  zephyr_library_sources(halt.c)
endif()

# The rest is this board's part of the bootloader.
if(NOT CONFIG_SOC_FULMINE OR NOT CONFIG_MCUBOOT)
  return()
endif()

if(NOT EXISTS ${ZEPHYR_BASE}/include/zephyr/devicetree/partitions.h)
  zephyr_include_directories(compat)
endif()

if(CONFIG_MCUBOOT_ACTION_HOOKS)
  fulmine_firmware_sources(lib/update/image.c ports/chip/boot.c ports/chip/store.c)
  zephyr_library_named(fulmine_boot)
  zephyr_library_sources(trial.c)
  zephyr_library_include_directories(${ZEPHYR_MCUBOOT_MODULE_DIR}/boot/bootutil/include)
endif()
