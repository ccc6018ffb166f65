# SPDX-License-Identifier: Apache-2.0

if(CONFIG_FULMINE_CAMERA)
  zephyr_library_amend()
  zephyr_library_sources(video_fulmine_camera.c)
endif()
