/* SPDX-License-Identifier: Apache-2.0 */

/* Time and sleep on hart 0. No interrupt is ever taken: a pending one only ends wfi. */

#ifndef SLEEP_H_
#define SLEEP_H_

#include <stdint.h>

#define BAREMETAL_FOREVER UINT32_MAX

uint64_t baremetal_now_us(void);

/** Sleeps until a device interrupts or the time is over. It may return early. */
void baremetal_sleep(uint32_t timeout_ms);

/** Lets the network wake the hart, and has fulmine_board_idle() call @p idle. NULL undoes it. */
void baremetal_set_network(void (*idle)(void));

#endif /* SLEEP_H_ */
