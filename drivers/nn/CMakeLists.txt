# SPDX-License-Identifier: Apache-2.0

if(NOT CONFIG_FULMINE_NN)
  return()
endif()

fulmine_firmware_sources(lib/convolution/layer.c lib/convolution/software.c)

zephyr_library()
zephyr_library_sources(nn.c)
zephyr_library_sources_ifdef(CONFIG_FULMINE_NN_SOFTWARE nn_fulmine_software.c)

if(CONFIG_FULMINE_HWCE)
  fulmine_firmware_sources(lib/convolution/tiled.c ports/chip/hwce_layer.c)
  if(CONFIG_SOC_FULMINE)
    fulmine_firmware_sources(ports/chip/copy.c)
  endif()
  zephyr_library_sources(nn_fulmine_hwce.c)
  zephyr_library_include_directories(${FULMINE_DIR}/firmware/ports/chip)
endif()
