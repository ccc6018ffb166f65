# SPDX-License-Identifier: Apache-2.0

# What every image for the SoC has. The linker drops what an image does not call.
if(CONFIG_SOC_FULMINE)
  set(firmware ${FULMINE_DIR}/firmware)
  zephyr_include_directories(${firmware}/hal/include ${firmware}/ports/zephyr/include)

  zephyr_library_named(fulmine_hal)
  file(GLOB sources CONFIGURE_DEPENDS ${firmware}/hal/*.c ${firmware}/lib/l1/*.c)
  zephyr_library_sources(
    ${sources}
    ${firmware}/ports/zephyr/memory.c
    ${firmware}/ports/zephyr/region.c
  )

  # Zephyr has no hook around a thread switch but its tracing, which an application may want.
  zephyr_link_libraries_ifdef(CONFIG_MULTITHREADING -Wl,--wrap=z_riscv_switch)
endif()

if(CONFIG_FULMINE_MODES)
  zephyr_library_named(fulmine_modes)
  file(GLOB sources CONFIGURE_DEPENDS ${FULMINE_DIR}/firmware/lib/modes/*.c)
  zephyr_library_sources(${sources})
endif()
