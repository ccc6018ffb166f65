# SPDX-License-Identifier: Apache-2.0

include_guard(GLOBAL)

# The development tree after a release has the patch level 99.
if(KERNEL_VERSION_STRING VERSION_LESS 4.3 OR KERNEL_VERSION_STRING VERSION_GREATER_EQUAL 4.3.99)
  message(WARNING
    "Fulmine is tested with Zephyr 4.3, and this is Zephyr ${KERNEL_VERSION_STRING}. "
    "If the build fails, use the release that Fulmine's west.yml names. "
    "Its docs/tutorials/zephyr.md lists what is known to differ."
  )
endif()
