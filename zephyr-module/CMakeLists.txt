# SPDX-License-Identifier: Apache-2.0

set(FULMINE_DIR ${ZEPHYR_CURRENT_MODULE_DIR})

zephyr_include_directories(include ${FULMINE_DIR}/firmware/lib/include ${FULMINE_DIR}/regs/include)
zephyr_syscall_include_directories(include)

# What an image takes from firmware/. The linker drops what it does not call.
zephyr_library_named(fulmine_firmware)
zephyr_library_property(ALLOW_EMPTY TRUE)

# As on bare metal, so that a region costs the same in both ports.
zephyr_library_compile_options($<TARGET_PROPERTY:compiler,optimization_speed>)

# Adds the files that match patterns within firmware/. Several parts may ask for the same file.
function(fulmine_firmware_sources)
  list(TRANSFORM ARGN PREPEND ${FULMINE_DIR}/firmware/)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  target_sources(fulmine_firmware PRIVATE ${sources})
endfunction()

add_subdirectory(${FULMINE_DIR}/drivers drivers)

# One folder for each part of the module.
file(GLOB parts CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(part IN LISTS parts)
  cmake_path(GET part PARENT_PATH part)
  add_subdirectory(${part})
endforeach()
