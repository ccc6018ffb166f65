# SPDX-License-Identifier: Apache-2.0

if(NOT CONFIG_FULMINE_PORT)
  return()
endif()

set(firmware ${FULMINE_DIR}/firmware)
file(GLOB port CONFIGURE_DEPENDS ${firmware}/ports/zephyr/*.c)
file(GLOB shared CONFIGURE_DEPENDS ${firmware}/ports/chip/*.c)
file(GLOB library CONFIGURE_DEPENDS ${firmware}/lib/*/*.c)

# A file of this port replaces the shared one of the same name.
list(TRANSFORM port REPLACE "/ports/zephyr/" "/ports/chip/" OUTPUT_VARIABLE replaced)
list(REMOVE_ITEM shared ${replaced})

# ../hal has these already.
get_target_property(hal fulmine_hal SOURCES)
get_target_property(modes fulmine_modes SOURCES)
set(sources ${port} ${shared} ${library})
list(REMOVE_ITEM sources ${hal} ${modes})

zephyr_library_named(fulmine_port)
zephyr_library_sources(${sources})

# As on bare metal, so that a region costs the same in both ports.
zephyr_library_compile_options($<TARGET_PROPERTY:compiler,optimization_speed>)

if(CONFIG_FULMINE_UPLINK)
  zephyr_library_named(fulmine_net)
  zephyr_library_sources(${firmware}/ports/zephyr/net/socket.c ${firmware}/ports/zephyr/net/transport.c)
  zephyr_library_link_libraries(mbedTLS)
endif()
