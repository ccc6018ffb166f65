/* SPDX-License-Identifier: Apache-2.0 */
/* Generated from regs/fulmine.rdl by `make regs`. Do not edit. */
#ifndef FULMINE_REGS_KEY_STORE_H
#define FULMINE_REGS_KEY_STORE_H

#define FULMINE_KEY_STORE_SLOT                           0x000
#define FULMINE_KEY_STORE_SLOT_INDEX_SHIFT               0
#define FULMINE_KEY_STORE_SLOT_INDEX_MASK                0x0000000fu
#define FULMINE_KEY_STORE_SLOT_FRAME_XTS                 0
#define FULMINE_KEY_STORE_SLOT_FRAME_MAC                 1
#define FULMINE_KEY_STORE_SLOT_TLS                       2
#define FULMINE_KEY_STORE_SLOT_NN_WEIGHTS                3
#define FULMINE_KEY_STORE_SLOT_NN_SCRATCH                4
#define FULMINE_KEY_STORE_SLOT_DEVICE_ID                 5
#define FULMINE_KEY_STORE_SLOT_DISK                      6

#define FULMINE_KEY_STORE_INFO                           0x004
#define FULMINE_KEY_STORE_INFO_LENGTH_SHIFT              0
#define FULMINE_KEY_STORE_INFO_LENGTH_MASK               0x000000ffu
#define FULMINE_KEY_STORE_INFO_READABLE                  0x00000100u

#define FULMINE_KEY_STORE_DATA(i)                        (0x100 + 4 * (i))
#define FULMINE_KEY_STORE_DATA_COUNT                     63

#endif /* FULMINE_REGS_KEY_STORE_H */
