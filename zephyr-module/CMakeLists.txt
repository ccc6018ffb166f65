# SPDX-License-Identifier: Apache-2.0

set(FULMINE_DIR ${ZEPHYR_CURRENT_MODULE_DIR})

zephyr_include_directories(include ${FULMINE_DIR}/firmware/lib/include ${FULMINE_DIR}/regs/include)
zephyr_syscall_include_directories(include)

add_subdirectory(${FULMINE_DIR}/drivers drivers)

# One folder for each part of firmware/ that Kconfig can switch on.
file(GLOB parts CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(part IN LISTS parts)
  cmake_path(GET part PARENT_PATH part)
  add_subdirectory(${part})
endforeach()
