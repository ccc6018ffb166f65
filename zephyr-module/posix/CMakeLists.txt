# SPDX-License-Identifier: Apache-2.0

if(CONFIG_POSIX_TIMERS AND CONFIG_PICOLIBC_USE_TOOLCHAIN
   AND ZEPHYR_TOOLCHAIN_VARIANT STREQUAL "cross-compile")
  zephyr_include_directories(include)
endif()
