/* SPDX-License-Identifier: Apache-2.0 */

/* Control registers. GCC 12 finds no RV32 libraries if -march names Zicsr, so each use does. */

#ifndef CSR_H_
#define CSR_H_

#include <stdint.h>

#define CSR_INSTRUCTION(text) ".option push\n.option arch, +zicsr\n" text "\n.option pop"

#define CSR_WRITE(name, value)                                                                     \
	__asm__ volatile(CSR_INSTRUCTION("csrw " #name ", %0") : : "r"(value))

#define CSR_READ(name, variable)                                                                   \
	__asm__ volatile(CSR_INSTRUCTION("csrr %0, " #name) : "=r"(variable))

#endif /* CSR_H_ */
