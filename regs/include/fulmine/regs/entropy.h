/* SPDX-License-Identifier: Apache-2.0 */
/* Generated from regs/fulmine.rdl by `make regs`. Do not edit. */
#ifndef FULMINE_REGS_ENTROPY_H
#define FULMINE_REGS_ENTROPY_H

#define FULMINE_ENTROPY_DATA                             0x000

#endif /* FULMINE_REGS_ENTROPY_H */
