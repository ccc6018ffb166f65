/* SPDX-License-Identifier: Apache-2.0 */
/* Generated from regs/fulmine.rdl by `make regs`. Do not edit. */
#ifndef FULMINE_REGS_DMA_H
#define FULMINE_REGS_DMA_H

#define FULMINE_DMA_COMMAND                              0x000
#define FULMINE_DMA_COMMAND_LENGTH_SHIFT                 0
#define FULMINE_DMA_COMMAND_LENGTH_MASK                  0x0000ffffu
#define FULMINE_DMA_COMMAND_INTO_L1                      0x00010000u
#define FULMINE_DMA_COMMAND_INCREMENT                    0x00020000u
#define FULMINE_DMA_COMMAND_TWO_D                        0x00040000u

#define FULMINE_DMA_STATUS                               0x004
#define FULMINE_DMA_STATUS_BUSY_SHIFT                    0
#define FULMINE_DMA_STATUS_BUSY_MASK                     0x0000000fu
#define FULMINE_DMA_STATUS_ALLOCATED_SHIFT               16
#define FULMINE_DMA_STATUS_ALLOCATED_MASK                0x000f0000u

#endif /* FULMINE_REGS_DMA_H */
