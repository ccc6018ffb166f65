# SPDX-License-Identifier: Apache-2.0

# Here, so that it comes before whatever the devicetree or Kconfig may then say.
include(${ZEPHYR_FULMINE_MODULE_DIR}/zephyr-module/cmake/version.cmake)

if(KERNEL_VERSION_STRING VERSION_GREATER_EQUAL 4.4)
  list(APPEND DTS_EXTRA_CPPFLAGS -DFULMINE_MAPPED_PARTITIONS)
endif()

# Debian installs picolibc where Zephyr does not look, and Zephyr would search all of /usr for a
# sysroot. Of a board's files, only this one runs before Kconfig, which must know the C library.
set(debian_picolibc /usr/lib/picolibc/riscv64-unknown-elf)
zephyr_get(ZEPHYR_TOOLCHAIN_VARIANT)
zephyr_get(CROSS_COMPILE)
if(ZEPHYR_TOOLCHAIN_VARIANT STREQUAL "cross-compile"
   AND CROSS_COMPILE MATCHES "^(/usr/bin/)?riscv64-unknown-elf-$"
   AND EXISTS ${debian_picolibc})
  set(TOOLCHAIN_HAS_PICOLIBC ON CACHE BOOL "True if toolchain supports picolibc")
  set(SYSROOT_DIR ${debian_picolibc} CACHE INTERNAL "Debian's picolibc")
endif()
