/* SPDX-License-Identifier: Apache-2.0 */
/* Generated from regs/fulmine.rdl by `make regs`. Do not edit. */
#ifndef FULMINE_REGS_HASK_H
#define FULMINE_REGS_HASK_H

#define FULMINE_HASK_POWER                               0x000

#define FULMINE_HASK_SRC                                 0x004

#define FULMINE_HASK_DST                                 0x008

#define FULMINE_HASK_LENGTH                              0x00c

#define FULMINE_HASK_SNPS                                0x010

#define FULMINE_HASK_ADDRESS                             0x014

#define FULMINE_HASK_START                               0x018
#define FULMINE_HASK_START_JOB_SHIFT                     0
#define FULMINE_HASK_START_JOB_MASK                      0x00000003u
#define FULMINE_HASK_JOB_WRITE                           0
#define FULMINE_HASK_JOB_READ                            1
#define FULMINE_HASK_JOB_RUN                             2

#define FULMINE_HASK_FAULT                               0x01c
#define FULMINE_HASK_FAULT_CODE_SHIFT                    0
#define FULMINE_HASK_FAULT_CODE_MASK                     0x00000007u
#define FULMINE_HASK_FAULT_NONE                          0
#define FULMINE_HASK_FAULT_OPERATION                     1
#define FULMINE_HASK_FAULT_SCHEDULE                      2
#define FULMINE_HASK_FAULT_OVERRUN                       3
#define FULMINE_HASK_FAULT_COLLISION                     4
#define FULMINE_HASK_FAULT_UNDRIVEN                      5
#define FULMINE_HASK_FAULT_ENDLESS                       6
#define FULMINE_HASK_FAULT_SNP_SHIFT                     8
#define FULMINE_HASK_FAULT_SNP_MASK                      0x00001f00u
#define FULMINE_HASK_FAULT_ENTRY_SHIFT                   16
#define FULMINE_HASK_FAULT_ENTRY_MASK                    0x007f0000u

#define FULMINE_HASK_CYCLES                              0x020

#define FULMINE_HASK_DYNAMIC_FJ                          0x024

#define FULMINE_HASK_LEAKAGE_FJ                          0x028

#define FULMINE_HASK_INPUT(i)                            (0x040 + 4 * (i))
#define FULMINE_HASK_INPUT_COUNT                         8
#define FULMINE_HASK_INPUT_OFFSET_SHIFT                  0
#define FULMINE_HASK_INPUT_OFFSET_MASK                   0x00000fffu
#define FULMINE_HASK_INPUT_BYTES_SHIFT                   12
#define FULMINE_HASK_INPUT_BYTES_MASK                    0x001ff000u
#define FULMINE_HASK_INPUT_SNP_SHIFT                     24
#define FULMINE_HASK_INPUT_SNP_MASK                      0x1f000000u

#define FULMINE_HASK_OUTPUT(i)                           (0x060 + 4 * (i))
#define FULMINE_HASK_OUTPUT_COUNT                        8
#define FULMINE_HASK_OUTPUT_OFFSET_SHIFT                 0
#define FULMINE_HASK_OUTPUT_OFFSET_MASK                  0x00000fffu
#define FULMINE_HASK_OUTPUT_BYTES_SHIFT                  12
#define FULMINE_HASK_OUTPUT_BYTES_MASK                   0x001ff000u
#define FULMINE_HASK_OUTPUT_SNP_SHIFT                    24
#define FULMINE_HASK_OUTPUT_SNP_MASK                     0x1f000000u

#endif /* FULMINE_REGS_HASK_H */
