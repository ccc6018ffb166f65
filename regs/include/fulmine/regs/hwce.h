/* SPDX-License-Identifier: Apache-2.0 */
/* Generated from regs/fulmine.rdl by `make regs`. Do not edit. */
#ifndef FULMINE_REGS_HWCE_H
#define FULMINE_REGS_HWCE_H

#define FULMINE_HWCE_TRIGGER                             0x000

#define FULMINE_HWCE_ACQUIRE                             0x004
#define FULMINE_HWCE_ACQUIRE_RESET                       0x00000001u

#define FULMINE_HWCE_SYNC_MODE                           0x008

#define FULMINE_HWCE_STATUS                              0x00c

#define FULMINE_HWCE_RUNNING_JOB                         0x010
#define FULMINE_HWCE_RUNNING_JOB_RESET                   0x00000001u

#define FULMINE_HWCE_SOFT_CLEAR                          0x014

#define FULMINE_HWCE_Y_SIZE                              0x040

#define FULMINE_HWCE_Y_LINE                              0x044
#define FULMINE_HWCE_Y_LINE_LENGTH_SHIFT                 0
#define FULMINE_HWCE_Y_LINE_LENGTH_MASK                  0x0000ffffu
#define FULMINE_HWCE_Y_LINE_STRIDE_SHIFT                 16
#define FULMINE_HWCE_Y_LINE_STRIDE_MASK                  0xffff0000u

#define FULMINE_HWCE_Y_FEATURE                           0x048
#define FULMINE_HWCE_Y_FEATURE_LENGTH_SHIFT              0
#define FULMINE_HWCE_Y_FEATURE_LENGTH_MASK               0x0000ffffu
#define FULMINE_HWCE_Y_FEATURE_STRIDE_SHIFT              16
#define FULMINE_HWCE_Y_FEATURE_STRIDE_MASK               0xffff0000u

#define FULMINE_HWCE_Y_OUT(i)                            (0x04c + 4 * (i))
#define FULMINE_HWCE_Y_OUT_COUNT                         4

#define FULMINE_HWCE_Y_IN(i)                             (0x05c + 4 * (i))
#define FULMINE_HWCE_Y_IN_COUNT                          4

#define FULMINE_HWCE_X_SIZE                              0x06c

#define FULMINE_HWCE_X_LINE                              0x070
#define FULMINE_HWCE_X_LINE_LENGTH_SHIFT                 0
#define FULMINE_HWCE_X_LINE_LENGTH_MASK                  0x0000ffffu
#define FULMINE_HWCE_X_LINE_STRIDE_SHIFT                 16
#define FULMINE_HWCE_X_LINE_STRIDE_MASK                  0xffff0000u

#define FULMINE_HWCE_X_FEATURE                           0x074
#define FULMINE_HWCE_X_FEATURE_LENGTH_SHIFT              0
#define FULMINE_HWCE_X_FEATURE_LENGTH_MASK               0x0000ffffu
#define FULMINE_HWCE_X_FEATURE_STRIDE_SHIFT              16
#define FULMINE_HWCE_X_FEATURE_STRIDE_MASK               0xffff0000u

#define FULMINE_HWCE_X                                   0x078

#define FULMINE_HWCE_WEIGHTS                             0x07c

#define FULMINE_HWCE_FEATURES                            0x080
#define FULMINE_HWCE_FEATURES_INPUTS_SHIFT               0
#define FULMINE_HWCE_FEATURES_INPUTS_MASK                0x0000ffffu
#define FULMINE_HWCE_FEATURES_OUTPUTS_SHIFT              16
#define FULMINE_HWCE_FEATURES_OUTPUTS_MASK               0xffff0000u

#define FULMINE_HWCE_CONFIG                              0x084
#define FULMINE_HWCE_CONFIG_QF_SHIFT                     0
#define FULMINE_HWCE_CONFIG_QF_MASK                      0x0000003fu
#define FULMINE_HWCE_CONFIG_NO_FLIP                      0x00000040u
#define FULMINE_HWCE_CONFIG_NO_Y_IN                      0x00000080u
#define FULMINE_HWCE_CONFIG_UNSIGNED                     0x00000100u
#define FULMINE_HWCE_CONFIG_VECTOR_SHIFT                 9
#define FULMINE_HWCE_CONFIG_VECTOR_MASK                  0x00000600u
#define FULMINE_HWCE_WEIGHTS_BITS16                      0
#define FULMINE_HWCE_WEIGHTS_BITS8                       1
#define FULMINE_HWCE_WEIGHTS_BITS4                       2
#define FULMINE_HWCE_CONFIG_FILTER_SHIFT                 11
#define FULMINE_HWCE_CONFIG_FILTER_MASK                  0x00001800u
#define FULMINE_HWCE_FILTER_SIZE5                        0
#define FULMINE_HWCE_FILTER_SIZE3                        1
#define FULMINE_HWCE_CONFIG_WEIGHT_STRIDE_SHIFT          16
#define FULMINE_HWCE_CONFIG_WEIGHT_STRIDE_MASK           0xffff0000u

#define FULMINE_HWCE_LINE_BUFFER                         0x088
#define FULMINE_HWCE_LINE_BUFFER_LENGTH_SHIFT            0
#define FULMINE_HWCE_LINE_BUFFER_LENGTH_MASK             0x0000ffffu
#define FULMINE_HWCE_LINE_BUFFER_CONSTANT_SHIFT          16
#define FULMINE_HWCE_LINE_BUFFER_CONSTANT_MASK           0xffff0000u

#endif /* FULMINE_REGS_HWCE_H */
