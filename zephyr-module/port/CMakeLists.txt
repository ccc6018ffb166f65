# SPDX-License-Identifier: Apache-2.0

if(CONFIG_FULMINE_PORT)
  set(ports ${FULMINE_DIR}/firmware/ports)
  file(GLOB own CONFIGURE_DEPENDS RELATIVE ${ports}/zephyr ${ports}/zephyr/*.c)
  file(GLOB shared CONFIGURE_DEPENDS RELATIVE ${ports}/chip ${ports}/chip/*.c)

  # A file of this port replaces the shared one of the same name.
  list(REMOVE_ITEM shared ${own})
  list(TRANSFORM shared PREPEND ports/chip/)
  fulmine_firmware_sources(lib/*/*.c ports/zephyr/*.c ${shared})

  # Debian's default picolibc copies memory byte by byte. Bare metal takes the other build too.
  if(CONFIG_PICOLIBC_USE_TOOLCHAIN AND EXISTS "${SYSROOT_DIR}/lib/release")
    zephyr_link_libraries(--picolibc-buildtype=release)
  endif()
endif()

if(CONFIG_FULMINE_UPLINK)
  fulmine_firmware_sources(ports/zephyr/net/*.c)
  target_link_libraries(fulmine_firmware PRIVATE mbedTLS)
endif()
