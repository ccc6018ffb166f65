# SPDX-License-Identifier: Apache-2.0

cmake_minimum_required(VERSION 3.20.0)

set(FULMINE_RUN_ARGS "--platform \"${CMAKE_CURRENT_SOURCE_DIR}/wiring.repl\" --pin 3=1@1 --pin 3=0@1.5")

find_package(Zephyr REQUIRED HINTS $ENV{ZEPHYR_BASE})
project(buses)

target_sources(app PRIVATE src/main.c)
