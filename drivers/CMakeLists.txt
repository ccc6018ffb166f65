# SPDX-License-Identifier: Apache-2.0

# One folder for each driver class, named as in Zephyr's tree. A driver of one file joins Zephyr's
# library for its class. The others check their own options.
target_sources_ifdef(CONFIG_FULMINE_ADC drivers__adc PRIVATE adc/adc_fulmine.c)
target_sources_ifdef(CONFIG_FULMINE_CLOCK_CONTROL drivers__clock_control
  PRIVATE clock_control/clock_control_fulmine.c)
target_sources_ifdef(CONFIG_FULMINE_XTS_DISK drivers__disk PRIVATE disk/disk_fulmine_xts.c)
target_sources_ifdef(CONFIG_FULMINE_DMA drivers__dma PRIVATE dma/dma_fulmine.c)
target_sources_ifdef(CONFIG_FULMINE_FRAM drivers__eeprom PRIVATE eeprom/eeprom_fulmine_fram.c)
target_sources_ifdef(CONFIG_FULMINE_ENTROPY drivers__entropy PRIVATE entropy/entropy_fulmine.c)
target_sources_ifdef(CONFIG_FULMINE_FLASH drivers__flash PRIVATE flash/flash_fulmine.c)
target_sources_ifdef(CONFIG_FULMINE_HWINFO drivers__hwinfo PRIVATE hwinfo/hwinfo_fulmine.c)
target_sources_ifdef(CONFIG_FULMINE_I2C drivers__i2c PRIVATE i2c/i2c_fulmine.c)
target_sources_ifdef(CONFIG_FULMINE_CAMERA drivers__video PRIVATE video/video_fulmine_camera.c)
target_sources_ifdef(CONFIG_FULMINE_WATCHDOG drivers__watchdog PRIVATE watchdog/wdt_fulmine.c)
add_subdirectory(cluster)
add_subdirectory(crypto)
add_subdirectory(nn)
