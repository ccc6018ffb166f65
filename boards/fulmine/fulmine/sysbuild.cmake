# SPDX-License-Identifier: Apache-2.0

# Makes the user's signing key the first time that it is needed.
set(key "${SB_CONFIG_BOOT_SIGNATURE_KEY_FILE}")
if(SB_CONFIG_BOOT_SIGNATURE_TYPE_ECDSA_P256 AND IS_ABSOLUTE "${key}" AND NOT EXISTS "${key}")
  cmake_path(GET key PARENT_PATH folder)
  file(MAKE_DIRECTORY "${folder}")
  # Private before it holds anything, and under its name only once it is whole.
  file(TOUCH "${key}.new")
  file(CHMOD "${key}.new" PERMISSIONS OWNER_READ OWNER_WRITE)
  execute_process(
    COMMAND ${PYTHON_EXECUTABLE} ${ZEPHYR_MCUBOOT_MODULE_DIR}/scripts/imgtool.py
            keygen --type ecdsa-p256 --key "${key}.new"
    COMMAND_ERROR_IS_FATAL ANY
  )
  file(RENAME "${key}.new" "${key}")
  message(NOTICE "Made the signing key ${key}. Keep it: nodes will take no update without it.")
endif()

if(SB_CONFIG_BOOTLOADER_MCUBOOT)
  # For zephyr-module/boot/trial.c.
  set_config_bool(mcuboot CONFIG_MCUBOOT_ACTION_HOOKS y)
  # The node refuses an older image before it downloads it; this holds however one got there.
  set_config_bool(mcuboot CONFIG_MCUBOOT_DOWNGRADE_PREVENTION y)
endif()
