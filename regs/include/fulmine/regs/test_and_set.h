/* SPDX-License-Identifier: Apache-2.0 */
/* Generated from regs/fulmine.rdl by `make regs`. Do not edit. */
#ifndef FULMINE_REGS_TEST_AND_SET_H
#define FULMINE_REGS_TEST_AND_SET_H

#define FULMINE_TEST_AND_SET_WORD(i)                     (0x000 + 4 * (i))
#define FULMINE_TEST_AND_SET_WORD_COUNT                  16384

#endif /* FULMINE_REGS_TEST_AND_SET_H */
