/* SPDX-License-Identifier: Apache-2.0 */
/* Generated from regs/fulmine.rdl by `make regs`. Do not edit. */
#ifndef FULMINE_REGS_SPI_MEMORY_H
#define FULMINE_REGS_SPI_MEMORY_H

#define FULMINE_SPI_MEMORY_ADDRESS                       0x000

#define FULMINE_SPI_MEMORY_OFFSET                        0x004

#define FULMINE_SPI_MEMORY_LENGTH                        0x008

#define FULMINE_SPI_MEMORY_START                         0x00c
#define FULMINE_SPI_MEMORY_START_OP_SHIFT                0
#define FULMINE_SPI_MEMORY_START_OP_MASK                 0xffffffffu
#define FULMINE_SPI_MEMORY_OP_READ                       0
#define FULMINE_SPI_MEMORY_OP_WRITE                      1
#define FULMINE_SPI_MEMORY_OP_ERASE                      2

#define FULMINE_SPI_MEMORY_CAPACITY                      0x010

#endif /* FULMINE_REGS_SPI_MEMORY_H */
