/* SPDX-License-Identifier: Apache-2.0 */

/* What the drivers of HWCRYPT and HWCE ask of the cluster, on a SoC that has none. */

#include <fulmine/l1_layout.h>
#include <fulmine/sleep.h>

uint8_t fulmine_parts_memory[CONFIG_FULMINE_PARTS_MEMORY_SIZE] __aligned(16);

int fulmine_sleep_on(struct k_sem *semaphore, k_timeout_t timeout)
{
	return k_sem_take(semaphore, timeout);
}

/* A part never loses its supply. */
void fulmine_cluster_hold(void)
{
}

void fulmine_cluster_release(void)
{
}
