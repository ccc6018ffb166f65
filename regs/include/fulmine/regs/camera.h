/* SPDX-License-Identifier: Apache-2.0 */
/* Generated from regs/fulmine.rdl by `make regs`. Do not edit. */
#ifndef FULMINE_REGS_CAMERA_H
#define FULMINE_REGS_CAMERA_H

#define FULMINE_CAMERA_CONTROL                           0x000
#define FULMINE_CAMERA_CONTROL_ENABLE                    0x00000001u
#define FULMINE_CAMERA_CONTROL_RGB                       0x00000002u

#define FULMINE_CAMERA_ADDRESS                           0x004

#define FULMINE_CAMERA_LINES                             0x008

#define FULMINE_CAMERA_START                             0x00c

#define FULMINE_CAMERA_SHAPE                             0x020
#define FULMINE_CAMERA_SHAPE_WIDTH_SHIFT                 0
#define FULMINE_CAMERA_SHAPE_WIDTH_MASK                  0x0000ffffu
#define FULMINE_CAMERA_SHAPE_HEIGHT_SHIFT                16
#define FULMINE_CAMERA_SHAPE_HEIGHT_MASK                 0xffff0000u

#define FULMINE_CAMERA_RATE                              0x024

#define FULMINE_CAMERA_STORED                            0x028

#define FULMINE_CAMERA_FRAME                             0x02c

#endif /* FULMINE_REGS_CAMERA_H */
