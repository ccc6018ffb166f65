/* SPDX-License-Identifier: Apache-2.0 */
/* Generated from regs/fulmine.rdl by `make regs`. Do not edit. */
#ifndef FULMINE_REGS_JOB_H
#define FULMINE_REGS_JOB_H

#define FULMINE_JOB_STATUS                               0x100
#define FULMINE_JOB_STATUS_PENDING_SHIFT                 0
#define FULMINE_JOB_STATUS_PENDING_MASK                  0x0000001fu
#define FULMINE_JOB_STATUS_FULL                          0x00000100u

#define FULMINE_JOB_SUBMITTED                            0x104

#define FULMINE_JOB_DONE                                 0x108

#define FULMINE_JOB_WAIT                                 0x10c

#define FULMINE_JOB_IRQ_ENABLE                           0x110
#define FULMINE_JOB_IRQ_ENABLE_ONE                       0x00000001u
#define FULMINE_JOB_IRQ_ENABLE_ALL                       0x00000002u
#define FULMINE_JOB_IRQ_ENABLE_ERROR                     0x00000004u

#define FULMINE_JOB_IRQ_STATUS                           0x114
#define FULMINE_JOB_IRQ_STATUS_ONE                       0x00000001u
#define FULMINE_JOB_IRQ_STATUS_ALL                       0x00000002u
#define FULMINE_JOB_IRQ_STATUS_ERROR                     0x00000004u

#define FULMINE_JOB_ERROR                                0x118
#define FULMINE_JOB_ERROR_CODE_SHIFT                     0
#define FULMINE_JOB_ERROR_CODE_MASK                      0x0000000fu
#define FULMINE_JOB_ERROR_NONE                           0
#define FULMINE_JOB_ERROR_ADDRESS                        1
#define FULMINE_JOB_ERROR_LENGTH                         2
#define FULMINE_JOB_ERROR_CONFIG                         3
#define FULMINE_JOB_ERROR_SEQUENCE                       4
#define FULMINE_JOB_ERROR_KEY                            5
#define FULMINE_JOB_ERROR_TAG                            6
#define FULMINE_JOB_ERROR_MODE                           7
#define FULMINE_JOB_ERROR_FULL                           8

#endif /* FULMINE_REGS_JOB_H */
