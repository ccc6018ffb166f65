# SPDX-License-Identifier: Apache-2.0

set(FULMINE_DIR ${ZEPHYR_CURRENT_MODULE_DIR})

include(cmake/version.cmake)
if(CONFIG_SOC_FULMINE OR CONFIG_FULMINE_PARTS)
  include(cmake/debian_gcc.cmake)
endif()

zephyr_include_directories(include ${FULMINE_DIR}/firmware/lib/include ${FULMINE_DIR}/regs/include)
zephyr_syscall_include_directories(include)

# What an image takes from firmware/. The linker drops what it does not call.
zephyr_library_named(fulmine_firmware)
zephyr_library_property(ALLOW_EMPTY TRUE)

# As on bare metal, so that a region costs the same in both ports.
zephyr_library_compile_options($<TARGET_PROPERTY:compiler,optimization_speed>)

include(${FULMINE_DIR}/firmware/cmake/sources.cmake)

# Adds files by their paths in firmware/. Several parts may ask for the same file.
function(fulmine_firmware_sources)
  list(TRANSFORM ARGN PREPEND ${FULMINE_DIR}/firmware/)
  target_sources(fulmine_firmware PRIVATE ${ARGN})
endfunction()

# What every image for the SoC has.
if(CONFIG_SOC_FULMINE)
  zephyr_include_directories(${FULMINE_DIR}/firmware/hal/include)
  zephyr_compile_definitions(FULMINE_DSP)
  fulmine_firmware_sources(${FULMINE_HAL} lib/l1/l1.c ports/chip/stack.c)
  # The minimal C library has all its string functions in one object, so none can be replaced.
  if(NOT CONFIG_MINIMAL_LIBC)
    fulmine_firmware_sources(ports/chip/string.c)
  endif()
endif()

add_subdirectory(${FULMINE_DIR}/drivers drivers)
add_subdirectory(boot)
add_subdirectory(parts)
add_subdirectory(port)
add_subdirectory(posix)
add_subdirectory(virtio)
