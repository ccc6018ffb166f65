# SPDX-License-Identifier: Apache-2.0

zephyr_include_directories(.)

zephyr_library()
zephyr_library_sources(soc.c)
zephyr_library_sources_ifdef(CONFIG_PM pm.c)

# These run within regions, so they are built for speed as on bare metal.
zephyr_library_sources(memory.c power.c region.c)
set_source_files_properties(memory.c power.c region.c PROPERTIES
  COMPILE_OPTIONS $<TARGET_PROPERTY:compiler,optimization_speed>
)

# Zephyr has no hook for a new thread.
zephyr_library_sources_ifdef(CONFIG_FULMINE_STACK_GUARD stacks.c)
zephyr_link_libraries_ifdef(CONFIG_FULMINE_STACK_GUARD -Wl,--wrap=arch_new_thread)

# Zephyr drops the value that main() returns, and has no hook after it.
zephyr_link_libraries_ifdef(CONFIG_FULMINE_EXIT_AFTER_MAIN -Wl,--wrap=main)

zephyr_linker_sources_ifdef(CONFIG_RISCV_PMP RODATA SORT_KEY zzz rom_page.ld)

set(SOC_LINKER_SCRIPT ${ZEPHYR_BASE}/include/zephyr/arch/riscv/common/linker.ld CACHE INTERNAL "")
