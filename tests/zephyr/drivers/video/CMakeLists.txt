# SPDX-License-Identifier: Apache-2.0

cmake_minimum_required(VERSION 3.20.0)
set(FULMINE_RUN_ARGS "--input '${CMAKE_CURRENT_LIST_DIR}/photos' --loop")
find_package(Zephyr REQUIRED HINTS $ENV{ZEPHYR_BASE})
project(video)

target_sources(app PRIVATE src/main.c)
