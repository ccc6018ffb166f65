/* SPDX-License-Identifier: Apache-2.0 */

/* For drivers: how a thread sleeps, and how the cluster does. */

#ifndef FULMINE_SLEEP_H_
#define FULMINE_SLEEP_H_

#include <zephyr/kernel.h>

#include <fulmine/port/power.h>

/* k_sem_take(), with the kernel's work charged to `system` and not to the open region. */
int fulmine_sleep_on(struct k_sem *semaphore, k_timeout_t timeout);

/*
 * Has idle time spent in a FULMINE_POWER_SLEEP_*, unless the cluster is held or is in such a state
 * already. Returns whether it did; if so, follow it with fulmine_cluster_wake().
 */
bool fulmine_cluster_sleep(unsigned int state);
void fulmine_cluster_wake(void);

#endif /* FULMINE_SLEEP_H_ */
