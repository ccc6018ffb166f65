/* SPDX-License-Identifier: Apache-2.0 */

/* For drivers: sleeping without making the caller's region pay for the scheduler. */

#ifndef FULMINE_SLEEP_H_
#define FULMINE_SLEEP_H_

#include <zephyr/kernel.h>

/* k_sem_take(), charged to `system`. Follow it with the HAL's wait, which sets the clock. */
int fulmine_sleep_on(struct k_sem *semaphore, k_timeout_t timeout);

#endif /* FULMINE_SLEEP_H_ */
