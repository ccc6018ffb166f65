# SPDX-License-Identifier: Apache-2.0

# Zephyr's own renode and qemu targets start the emulator themselves. Here both go through
# `fulmine run`, which also installs the emulator and loads the chip's model into it.
set(SUPPORTED_EMU_PLATFORMS custom)

zephyr_get(FULMINE_EMULATOR SYSBUILD GLOBAL)

# The application's options for `fulmine run`, and then the user's, which so take precedence.
zephyr_get(FULMINE_RUN_ARGS SYSBUILD GLOBAL MERGE REVERSE)
list(JOIN FULMINE_RUN_ARGS " " run_line)
separate_arguments(run_args UNIX_COMMAND "${run_line}")

set(launch
  ${PYTHON_EXECUTABLE} ${ZEPHYR_FULMINE_MODULE_DIR}/zephyr-module/scripts/launch.py
  ${PROJECT_BINARY_DIR}/${KERNEL_ELF_NAME} ${run_args}
)

# Twister sets QEMU_PIPE for `--simulation qemu`, and reads the console from it.
zephyr_get(QEMU_PIPE)
if(QEMU_PIPE)
  set(FULMINE_EMULATOR qemu)
  list(APPEND launch --twister-pipe ${QEMU_PIPE})
elseif(NOT FULMINE_EMULATOR)
  set(FULMINE_EMULATOR renode)
endif()

function(fulmine_launch_target target)
  add_custom_target(${target}
    COMMAND ${launch} ${ARGN}
    WORKING_DIRECTORY ${APPLICATION_BINARY_DIR}
    DEPENDS ${logical_target_for_zephyr_elf}
    USES_TERMINAL VERBATIM
  )
endfunction()

fulmine_launch_target(run_custom --emulator ${FULMINE_EMULATOR})
fulmine_launch_target(run_renode --emulator renode)
fulmine_launch_target(run_qemu --emulator qemu)
fulmine_launch_target(debugserver_custom --emulator ${FULMINE_EMULATOR} --gdb)

board_set_flasher_ifnset(fulmine)
board_set_debugger_ifnset(fulmine)
board_set_sim_runner_ifnset(fulmine)
board_finalize_runner_args(fulmine --emulator=${FULMINE_EMULATOR})
