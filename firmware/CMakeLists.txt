# SPDX-License-Identifier: Apache-2.0
# Builds one bare-metal application as firmware.elf. The libraries do not depend on the
# application, so a build folder that is reconfigured for another compiles them only once.

cmake_minimum_required(VERSION 3.20)
set(CMAKE_TOOLCHAIN_FILE "${CMAKE_CURRENT_LIST_DIR}/cmake/toolchain.cmake" CACHE FILEPATH "")
project(fulmine_firmware LANGUAGES C)

set(FULMINE_APP "" CACHE PATH "The application: a folder with src/*.c, or else with *.c")
set(FULMINE_DEFINES "" CACHE STRING "Macros for the application's own sources, as A=1;B")
set(FULMINE_LWIP_DIR "" CACHE PATH "lwIP 2.2, for an application that uses the uplink")
set(FULMINE_MBEDTLS_DIR "" CACHE PATH "Mbed TLS 3.6, for an application that uses the uplink")

set(CMAKE_C_STANDARD 11)
add_compile_options(-O2 -g -ffunction-sections -fdata-sections)

add_library(strict INTERFACE)
target_compile_options(strict INTERFACE -Wall -Wextra -Wshadow -Werror)

get_filename_component(regs_include "${PROJECT_SOURCE_DIR}/../regs/include" ABSOLUTE)
add_library(fulmine_headers INTERFACE)
target_include_directories(fulmine_headers INTERFACE
  lib/include hal/include openmp/include "${regs_include}")
target_compile_definitions(fulmine_headers INTERFACE FULMINE_DSP)

# An archive, so that an image holds only the topics that its application calls.
include(cmake/sources.cmake)
set(port camera.c cipher_device.c claim.c cluster.c convolution.c power.c region.c sensor.c)
list(TRANSFORM port PREPEND ports/baremetal/)
add_library(fulmine STATIC
  ${FULMINE_HAL} ${FULMINE_HAL_FACV} ${FULMINE_HAL_HASK} ${FULMINE_HAL_RECRYPTOR} ${FULMINE_LIB}
  ${FULMINE_OPENMP} ${FULMINE_PORT_CHIP} ports/chip/store.c ${port})
target_link_libraries(fulmine PUBLIC fulmine_headers PRIVATE strict)

if(FULMINE_DEFINES MATCHES "(^|;)FULMINE_NO_DSP($|[=;])")
  set(kernels ${FULMINE_LIB})
  list(FILTER kernels INCLUDE REGEX "^lib/(audio|convolution|eeg|nn|vision)/")
  set_source_files_properties(${kernels} PROPERTIES COMPILE_DEFINITIONS FULMINE_NO_DSP)
endif()

if(FULMINE_LWIP_DIR OR FULMINE_MBEDTLS_DIR)
  include(cmake/network.cmake)
  target_link_libraries(fulmine PRIVATE network)
else()
  message(STATUS "Without FULMINE_LWIP_DIR and FULMINE_MBEDTLS_DIR, <fulmine/uplink.h> cannot link")
endif()

add_library(runtime OBJECT ports/baremetal/runtime.c ports/baremetal/sleep.c ports/chip/string.c)
target_link_libraries(runtime PRIVATE fulmine_headers strict)

add_custom_command(
  OUTPUT memory.ld
  COMMAND "${CMAKE_C_COMPILER}" -E -P -x c -I "${regs_include}" -o memory.ld
          "${PROJECT_SOURCE_DIR}/ports/baremetal/memory.ld.in"
  DEPENDS ports/baremetal/memory.ld.in "${regs_include}/fulmine/regs/map.h"
  VERBATIM)

set(app_folder "${FULMINE_APP}")
if(IS_DIRECTORY "${FULMINE_APP}/src")
  set(app_folder "${FULMINE_APP}/src")
endif()
# Brackets, stars and question marks in the folder's name are not patterns.
string(REGEX REPLACE "[][*?]" "[\\0]" app_pattern "${app_folder}")
file(GLOB app_sources CONFIGURE_DEPENDS "${app_pattern}/*.c")
if(NOT FULMINE_APP OR NOT app_sources)
  message(FATAL_ERROR "FULMINE_APP must name a folder with src/*.c or *.c, not '${FULMINE_APP}'")
endif()

add_executable(firmware ${app_sources} memory.ld)
set_target_properties(firmware PROPERTIES SUFFIX .elf LINK_DEPENDS "${PROJECT_BINARY_DIR}/memory.ld")
target_compile_definitions(firmware PRIVATE ${FULMINE_DEFINES})
target_compile_options(firmware PRIVATE ${FULMINE_OPENMP_OPTIONS})
target_link_libraries(firmware PRIVATE runtime fulmine m)
target_link_options(firmware PRIVATE --crt0=hosted -Tmemory.ld -Wl,-Map=firmware.map)

# A warning stops the build of the project's own samples and tests, but not of a user's application.
get_filename_component(project_root "${PROJECT_SOURCE_DIR}/.." ABSOLUTE)
cmake_path(IS_PREFIX project_root "${FULMINE_APP}" NORMALIZE app_is_ours)
if(app_is_ours)
  target_link_libraries(firmware PRIVATE strict)
else()
  target_compile_options(firmware PRIVATE -Wall)
endif()
