# SPDX-License-Identifier: Apache-2.0

if(NOT (CONFIG_RISCV AND ZEPHYR_TOOLCHAIN_VARIANT STREQUAL "cross-compile"))
  return()
endif()

# Debian's GCC 12 picks its RV64 libraries when -march ends in _zicsr_zifencei. In version 2.2
# of the ISA those two are part of I, so the short name says the same.
if("${TOOLCHAIN_C_FLAGS}" MATCHES "(-march=rv32[a-z]+)_zicsr_zifencei(;|$)")
  set(isa ${CMAKE_MATCH_1} -misa-spec=2.2)
  zephyr_compile_options(${isa})
  zephyr_link_libraries(${isa})
endif()
zephyr_ld_options(-Wl,--no-warn-rwx-segments)
