/* SPDX-License-Identifier: Apache-2.0 */

#ifndef FULMINE_SOC_OFFSETS_H_
#define FULMINE_SOC_OFFSETS_H_

/* Zephyr requires this header. The trap hooks are written in C, so they need no offsets. */
#define GEN_SOC_OFFSET_SYMS()

#endif /* FULMINE_SOC_OFFSETS_H_ */
