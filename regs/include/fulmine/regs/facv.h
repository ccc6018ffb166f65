/* SPDX-License-Identifier: Apache-2.0 */
/* Generated from regs/fulmine.rdl by `make regs`. Do not edit. */
#ifndef FULMINE_REGS_FACV_H
#define FULMINE_REGS_FACV_H

#define FULMINE_FACV_STATUS                              0x000
#define FULMINE_FACV_STATUS_RESET                        0x00000001u
#define FULMINE_FACV_STATUS_READY                        0x00000001u

#define FULMINE_FACV_KEY(i)                              (0x004 + 4 * (i))
#define FULMINE_FACV_KEY_COUNT                           8

#define FULMINE_FACV_MESSAGE(i)                          (0x024 + 4 * (i))
#define FULMINE_FACV_MESSAGE_COUNT                       4

#define FULMINE_FACV_CIPHER_SEL                          0x034
#define FULMINE_FACV_CIPHER_SEL_ENCRYPT                  0x00000001u

#define FULMINE_FACV_POWER                               0x040
#define FULMINE_FACV_POWER_ON                            0x00000001u
#define FULMINE_FACV_POWER_COUPLING_SHIFT                4
#define FULMINE_FACV_POWER_COUPLING_MASK                 0x00000030u
#define FULMINE_FACV_COUPLING_ROCC                       0
#define FULMINE_FACV_COUPLING_ROCC_MEM                   1
#define FULMINE_FACV_COUPLING_MMIO                       2
#define FULMINE_FACV_POWER_DATAPATH_SHIFT                8
#define FULMINE_FACV_POWER_DATAPATH_MASK                 0x00000300u
#define FULMINE_FACV_DATAPATH_ROLLED                     0
#define FULMINE_FACV_DATAPATH_PARTLY_UNROLLED            1
#define FULMINE_FACV_DATAPATH_FULLY_UNROLLED             2
#define FULMINE_FACV_POWER_KEY_SHIFT                     12
#define FULMINE_FACV_POWER_KEY_MASK                      0x00003000u
#define FULMINE_FACV_KEY_AES_128                         0
#define FULMINE_FACV_KEY_AES_192                         1
#define FULMINE_FACV_KEY_AES_256                         2

#define FULMINE_FACV_CYCLES                              0x044

#define FULMINE_FACV_INSTRUCTION                         0x048
#define FULMINE_FACV_INSTRUCTION_FUNCTION_SHIFT          0
#define FULMINE_FACV_INSTRUCTION_FUNCTION_MASK           0x0000007fu
#define FULMINE_FACV_FUNCTION_SEND_KEY                   0
#define FULMINE_FACV_FUNCTION_SEND_SIZE                  1
#define FULMINE_FACV_FUNCTION_SEND_MESSAGE               2
#define FULMINE_FACV_FUNCTION_SEND_ADDRESSES_EN          3
#define FULMINE_FACV_FUNCTION_SEND_ADDRESSES_DE          4
#define FULMINE_FACV_FUNCTION_START_ENCRYPTION           5
#define FULMINE_FACV_FUNCTION_START_DECRYPTION           6
#define FULMINE_FACV_FUNCTION_READ_RESULT                7
#define FULMINE_FACV_FUNCTION_FINISH                     8

#define FULMINE_FACV_LIMIT                               0x04c
#define FULMINE_FACV_LIMIT_RESET                         0x00001000u

#define FULMINE_FACV_ERROR                               0x118
#define FULMINE_FACV_ERROR_CODE_SHIFT                    0
#define FULMINE_FACV_ERROR_CODE_MASK                     0x0000000fu

#endif /* FULMINE_REGS_FACV_H */
