# SPDX-License-Identifier: Apache-2.0

if(CONFIG_FULMINE_PORT)
  fulmine_firmware_sources(${FULMINE_LIB} ${FULMINE_PORT_CHIP})
  target_sources(fulmine_firmware PRIVATE
    cipher_device.c claim.c idle.c sensor.c store.c
  )
  target_sources_ifdef(CONFIG_FULMINE_CAMERA fulmine_firmware PRIVATE camera.c)
  target_sources_ifdef(CONFIG_FULMINE_HWCE fulmine_firmware PRIVATE convolution.c)
  zephyr_linker_sources(SECTIONS note.ld)
endif()

if(CONFIG_FULMINE_OPENMP)
  fulmine_firmware_sources(${FULMINE_OPENMP})
  target_sources(fulmine_firmware PRIVATE openmp.c)
  target_compile_definitions(fulmine_firmware PRIVATE FULMINE_OPENMP_THREADS)
  target_include_directories(fulmine_firmware PRIVATE ${FULMINE_OPENMP_DIR})
  zephyr_include_directories(${FULMINE_OPENMP_DIR}/include)
  target_compile_options(app PRIVATE ${FULMINE_OPENMP_OPTIONS})
endif()

if(CONFIG_FULMINE_UPLINK)
  target_sources(fulmine_firmware PRIVATE net/socket.c net/thread.c net/transport.c)
  target_link_libraries(fulmine_firmware PRIVATE mbedTLS)
endif()
