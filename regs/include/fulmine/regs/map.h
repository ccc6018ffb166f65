/* SPDX-License-Identifier: Apache-2.0 */
/* Generated from regs/fulmine.rdl by `make regs`. Do not edit. */
#ifndef FULMINE_REGS_MAP_H
#define FULMINE_REGS_MAP_H

/* Timer */
#define FULMINE_CLINT_BASE                               0x02000000
#define FULMINE_CLINT_SIZE                               0xc000
#define FULMINE_CLINT_HZ                                 10000000

/* Interrupt controller of hart 0 (PLIC) */
#define FULMINE_PLIC_BASE                                0x0c000000
#define FULMINE_PLIC_SIZE                                0x4000000

/* L1, the cluster's shared memory */
#define FULMINE_L1_BASE                                  0x10000000
#define FULMINE_L1_SIZE                                  0x10000

/* L1 test-and-set alias */
#define FULMINE_L1_ALIAS_BASE                            0x10100000
#define FULMINE_L1_ALIAS_SIZE                            0x10000

/* Ledger */
#define FULMINE_LEDGER_BASE                              0x10200400
#define FULMINE_LEDGER_SIZE                              0x200

/* Event unit */
#define FULMINE_EVENT_UNIT_BASE                          0x10200800
#define FULMINE_EVENT_UNIT_SIZE                          0x400

/* HWCE */
#define FULMINE_HWCE_BASE                                0x10201000
#define FULMINE_HWCE_SIZE                                0x200
#define FULMINE_HWCE_IRQ                                 7
#define FULMINE_HWCE_EVENT                               17

/* HWCRYPT */
#define FULMINE_HWCRYPT_BASE                             0x10201800
#define FULMINE_HWCRYPT_SIZE                             0x200
#define FULMINE_HWCRYPT_IRQ                              6
#define FULMINE_HWCRYPT_EVENT                            18

/* Per-hart event registers */
#define FULMINE_DEMUX_BASE                               0x10204000
#define FULMINE_DEMUX_SIZE                               0x200

/* Cluster DMA */
#define FULMINE_DMA_BASE                                 0x10204400
#define FULMINE_DMA_SIZE                                 0x200
#define FULMINE_DMA_IRQ                                  5
#define FULMINE_DMA_EVENT                                8

/* Boot ROM, where every hart starts */
#define FULMINE_ROM_BASE                                 0x1a000000
#define FULMINE_ROM_SIZE                                 0x1000

/* uDMA: ADC */
#define FULMINE_ADC_BASE                                 0x1a102000
#define FULMINE_ADC_SIZE                                 0x200
#define FULMINE_ADC_IRQ                                  8
#define FULMINE_ADC_EVENT                                10

/* uDMA: camera */
#define FULMINE_CAMERA_BASE                              0x1a102200
#define FULMINE_CAMERA_SIZE                              0x200
#define FULMINE_CAMERA_IRQ                               9
#define FULMINE_CAMERA_EVENT                             11

/* uDMA: flash and FRAM */
#define FULMINE_FLASH_DMA_BASE                           0x1a102400
#define FULMINE_FLASH_DMA_SIZE                           0x200
#define FULMINE_FLASH_DMA_IRQ                            10
#define FULMINE_FLASH_DMA_EVENT                          12

/* uDMA: flash and FRAM */
#define FULMINE_FRAM_DMA_BASE                            0x1a102600
#define FULMINE_FRAM_DMA_SIZE                            0x200
#define FULMINE_FRAM_DMA_IRQ                             11
#define FULMINE_FRAM_DMA_EVENT                           13

/* SoC control */
#define FULMINE_SOC_CONTROL_BASE                         0x1a103000
#define FULMINE_SOC_CONTROL_SIZE                         0x200

/* Power manager */
#define FULMINE_POWER_BASE                               0x1a103400
#define FULMINE_POWER_SIZE                               0x200

/* Key store */
#define FULMINE_KEY_STORE_BASE                           0x1a120000
#define FULMINE_KEY_STORE_SIZE                           0x200

/* Entropy */
#define FULMINE_ENTROPY_BASE                             0x1a121000
#define FULMINE_ENTROPY_SIZE                             0x200

/* Watchdog */
#define FULMINE_WATCHDOG_BASE                            0x1a122000
#define FULMINE_WATCHDOG_SIZE                            0x200
#define FULMINE_WATCHDOG_IRQ                             12

/* Console (NS16550, registers 4 bytes apart) */
#define FULMINE_UART_BASE                                0x1a130000
#define FULMINE_UART_SIZE                                0x100
#define FULMINE_UART_IRQ                                 1
#define FULMINE_UART_HZ                                  1843200

/* Network (virtio-net, modern MMIO transport) */
#define FULMINE_VIRTIO_BASE                              0x1a131000
#define FULMINE_VIRTIO_SIZE                              0x200
#define FULMINE_VIRTIO_IRQ                               2

/* GPIO (SiFive), 32 pins, each with an interrupt from this one up */
#define FULMINE_GPIO_BASE                                0x1a132000
#define FULMINE_GPIO_SIZE                                0x1000
#define FULMINE_GPIO_IRQ                                 32
#define FULMINE_GPIO_PINS                                32

/* SPI (SiFive) */
#define FULMINE_SPI_BASE                                 0x1a133000
#define FULMINE_SPI_SIZE                                 0x1000
#define FULMINE_SPI_IRQ                                  3

/* I2C (OpenCores, registers 4 bytes apart) */
#define FULMINE_I2C_BASE                                 0x1a134000
#define FULMINE_I2C_SIZE                                 0x1000
#define FULMINE_I2C_IRQ                                  4

/* FAC-V */
#define FULMINE_FACV_BASE                                0x1a142000
#define FULMINE_FACV_SIZE                                0x200

/* Recryptor */
#define FULMINE_RECRYPTOR_BASE                           0x1a150000
#define FULMINE_RECRYPTOR_SIZE                           0x200

/* Recryptor's bank, which is also plain memory */
#define FULMINE_CRYPTO_SRAM_BASE                         0x1a158000
#define FULMINE_CRYPTO_SRAM_SIZE                         0x2000

/* HASK */
#define FULMINE_HASK_BASE                                0x1a160000
#define FULMINE_HASK_SIZE                                0x200
#define FULMINE_HASK_IRQ                                 15
#define FULMINE_HASK_EVENT                               21

/* L2, the main memory */
#define FULMINE_L2_BASE                                  0x1c000000
#define FULMINE_L2_SIZE                                  0x30000

/* 16 MB of NOR flash, readable and executable in place. */
#define FULMINE_FLASH_BASE                               0x20000000
#define FULMINE_FLASH_SIZE                               0x1000000

/* Flash partition: the bootloader */
#define FULMINE_PARTITION_BOOT_OFFSET                    0x000000
#define FULMINE_PARTITION_BOOT_SIZE                      0x40000

/* Flash partition: the running image */
#define FULMINE_PARTITION_SLOT0_OFFSET                   0x040000
#define FULMINE_PARTITION_SLOT0_SIZE                     0x180000

/* Flash partition: an update */
#define FULMINE_PARTITION_SLOT1_OFFSET                   0x1c0000
#define FULMINE_PARTITION_SLOT1_SIZE                     0x180000

/* Flash partition: certificates and settings */
#define FULMINE_PARTITION_SETTINGS_OFFSET                0x340000
#define FULMINE_PARTITION_SETTINGS_SIZE                  0x40000

/* Flash partition: free for applications and tests */
#define FULMINE_PARTITION_STORAGE_OFFSET                 0x380000
#define FULMINE_PARTITION_STORAGE_SIZE                   0x80000

/* Flash partition: detectors and networks */
#define FULMINE_PARTITION_MODELS_OFFSET                  0x400000
#define FULMINE_PARTITION_MODELS_SIZE                    0xc00000

#endif /* FULMINE_REGS_MAP_H */
