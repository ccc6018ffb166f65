/* SPDX-License-Identifier: Apache-2.0 */
/* Generated from regs/fulmine.rdl by `make regs`. Do not edit. */
#ifndef FULMINE_REGS_HWCRYPT_H
#define FULMINE_REGS_HWCRYPT_H

#define FULMINE_HWCRYPT_CONFIG                           0x000
#define FULMINE_HWCRYPT_CONFIG_RESET                     0x00014700u
#define FULMINE_HWCRYPT_CONFIG_OP_SHIFT                  0
#define FULMINE_HWCRYPT_CONFIG_OP_MASK                   0x0000000fu
#define FULMINE_HWCRYPT_OP_ECB                           0
#define FULMINE_HWCRYPT_OP_XTS                           1
#define FULMINE_HWCRYPT_OP_ROUND                         2
#define FULMINE_HWCRYPT_OP_PERMUTE                       3
#define FULMINE_HWCRYPT_OP_SPONGE                        4
#define FULMINE_HWCRYPT_OP_AEAD                          5
#define FULMINE_HWCRYPT_CONFIG_DECRYPT                   0x00000010u
#define FULMINE_HWCRYPT_CONFIG_RESUME                    0x00000020u
#define FULMINE_HWCRYPT_CONFIG_LAST                      0x00000040u
#define FULMINE_HWCRYPT_CONFIG_AAD                       0x00000080u
#define FULMINE_HWCRYPT_CONFIG_RATE_SHIFT                8
#define FULMINE_HWCRYPT_CONFIG_RATE_MASK                 0x00000700u
#define FULMINE_HWCRYPT_CONFIG_ROUNDS_SHIFT              12
#define FULMINE_HWCRYPT_CONFIG_ROUNDS_MASK               0x0001f000u

#define FULMINE_HWCRYPT_SRC                              0x004

#define FULMINE_HWCRYPT_DST                              0x008

#define FULMINE_HWCRYPT_LENGTH                           0x00c

#define FULMINE_HWCRYPT_TAG                              0x010

#define FULMINE_HWCRYPT_START                            0x014

#define FULMINE_HWCRYPT_KEY_SLOT                         0x018

#define FULMINE_HWCRYPT_CLEAR                            0x01c

#define FULMINE_HWCRYPT_KEY(i)                           (0x020 + 4 * (i))
#define FULMINE_HWCRYPT_KEY_COUNT                        8

#define FULMINE_HWCRYPT_IV(i)                            (0x040 + 4 * (i))
#define FULMINE_HWCRYPT_IV_COUNT                         4

#endif /* FULMINE_REGS_HWCRYPT_H */
