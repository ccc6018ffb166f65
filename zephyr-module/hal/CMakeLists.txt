# SPDX-License-Identifier: Apache-2.0

# What every image for the SoC has.
if(CONFIG_SOC_FULMINE)
  zephyr_include_directories(
    ${FULMINE_DIR}/firmware/hal/include
    ${FULMINE_DIR}/firmware/ports/zephyr/include
  )
  fulmine_firmware_sources(
    hal/*.c
    lib/l1/*.c
    ports/zephyr/memory.c
    ports/zephyr/power.c
    ports/zephyr/region.c
  )

  # Zephyr has no hook around a thread switch but its tracing, which an application may want.
  zephyr_link_libraries_ifdef(CONFIG_MULTITHREADING -Wl,--wrap=z_riscv_switch)
endif()
