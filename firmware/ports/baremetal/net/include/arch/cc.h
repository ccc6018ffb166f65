/* SPDX-License-Identifier: Apache-2.0 */

/* What lwIP needs to know of the platform; its defaults suit picolibc. */

#ifndef ARCH_CC_H_
#define ARCH_CC_H_

#include <stdint.h>

uint32_t net_random(void);

#define LWIP_RAND() net_random()

#endif /* ARCH_CC_H_ */
