# SPDX-License-Identifier: Apache-2.0
cmake_minimum_required(VERSION 3.20)
project(fulmine-core VERSION 0.1.0 LANGUAGES C)

option(FULMINE_TESTS "Build the C tests, with warnings as errors" OFF)
option(FULMINE_SANITIZE "Build with ASan and UBSan" OFF)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla)
if(FULMINE_TESTS)
  add_compile_options(-Werror)
endif()
if(FULMINE_SANITIZE)
  add_compile_options(-g -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

set(sources
    chip/access.c chip/chip.c chip/inputs.c chip/lines.c chip/pace.c chip/report.c chip/rom.c chip/snapshot.c
    chip/part.c chip/stock.c chip/turns.c
    faults/deadlock.c faults/races.c faults/report.c faults/stacks.c faults/traps.c
    harts/blocks.c harts/counters.c harts/decode.c harts/dsp.c harts/feed.c harts/tlib.c
    jobs/banks.c jobs/events.c jobs/jobs.c
    profile/json.c profile/stacks.c profile/symbols.c profile/threads.c profile/tree.c
    time/clock.c time/history.c time/ledger.c time/payers.c time/regions.c time/trace.c
    board_file.c log.c text.c
    devices/adc.c devices/camera.c devices/demux.c devices/dma.c devices/entropy.c
    devices/event_unit.c devices/hwce.c devices/hwcrypt.c devices/key_store.c
    devices/ledger_registers.c devices/power.c devices/soc.c devices/spi_memory.c
    devices/test_and_set.c devices/timer.c devices/watchdog.c
    kernels/aes.c kernels/aes_portable.c kernels/conv.c kernels/conv_portable.c kernels/golden.c
    kernels/keccak.c kernels/sponge.c
    kernels/x86/aes_avx2.c kernels/x86/aes_avx512.c kernels/x86/aes_ni.c kernels/x86/conv_avx2.c
    kernels/x86/conv_avx512.c kernels/x86/conv_narrow.c kernels/x86/conv_sse41.c
    options/facv/cipher.c options/facv/control.c options/facv/device.c options/facv/mmio.c
    options/facv/rocc.c
    options/hask/controller.c options/hask/decode.c options/hask/execute.c options/hask/plan.c
    options/recryptor/bank.c options/recryptor/device.c options/recryptor/machines.c
    options/recryptor/shifter.c)
list(TRANSFORM sources PREPEND src/)
add_library(fulmine SHARED ${sources})
target_include_directories(fulmine PUBLIC include ../regs/include PRIVATE src)
target_compile_definitions(fulmine PUBLIC _DEFAULT_SOURCE)
target_link_libraries(fulmine PRIVATE m)
# Calls between the library's own functions need not go through the PLT.
target_compile_options(fulmine PRIVATE -fno-semantic-interposition)
# Snapshots are told apart by it.
target_link_options(fulmine PRIVATE LINKER:--build-id)
# The feed's hot path crosses files.
set_target_properties(fulmine PROPERTIES INTERPROCEDURAL_OPTIMIZATION_RELEASE ON)
install(TARGETS fulmine LIBRARY DESTINATION lib)

if(FULMINE_TESTS)
  enable_testing()
  find_package(OpenSSL REQUIRED)
  add_library(test_support STATIC tests/support/bench.c tests/support/program.c)
  target_include_directories(test_support PUBLIC src tests/support)
  target_link_libraries(test_support PUBLIC fulmine OpenSSL::Crypto cmocka m)
  foreach(name aes banks conv facv feed hask jobs ledger memory pace part persistence pipeline
               power recryptor sensors sponge timer traffic)
    add_executable(test_${name} tests/test_${name}.c)
    target_link_libraries(test_${name} test_support)
    add_test(NAME test_${name} COMMAND test_${name})
  endforeach()
  add_test(NAME layers COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/tests/layers $<TARGET_OBJECTS:fulmine>
           COMMAND_EXPAND_LISTS)
endif()
