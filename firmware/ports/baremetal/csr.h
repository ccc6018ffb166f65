/* SPDX-License-Identifier: Apache-2.0 */

#ifndef CSR_H_
#define CSR_H_

#include <fulmine/hal/mmio.h>

#define CSR_READ(name, into) __asm__ volatile(FULMINE_HAL_CSR("csrr %0, " #name) : "=r"(into))
#define CSR_WRITE(name, value)                                                                     \
	__asm__ volatile(FULMINE_HAL_CSR("csrw " #name ", %0") : : "r"(value))

#endif /* CSR_H_ */
