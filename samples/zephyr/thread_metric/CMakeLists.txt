# SPDX-License-Identifier: Apache-2.0

cmake_minimum_required(VERSION 3.20.0)
find_package(Zephyr REQUIRED HINTS $ENV{ZEPHYR_BASE})
project(thread_metric)

set(suite ${ZEPHYR_BASE}/tests/benchmarks/thread_metric/src)
target_sources(app PRIVATE src/echo.c src/main.c ${suite}/tm_porting_layer_zephyr.c)

# Zephyr builds one test an image. With names of their own, all eight fit in this one.
foreach(test
    basic_processing cooperative_scheduling preemptive_scheduling interrupt_processing
    interrupt_preemption_processing message_processing synchronization_processing
    memory_allocation)
  set(source ${suite}/tm_${test}_test.c)
  target_sources(app PRIVATE ${source})
  set_source_files_properties(${source} PROPERTIES COMPILE_DEFINITIONS
    "main=${test}_main;tm_interrupt_handler=${test}_handler;tm_thread_sleep=run_period")
endforeach()
