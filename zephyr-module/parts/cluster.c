/* SPDX-License-Identifier: Apache-2.0 */

/* What the drivers of HWCRYPT and HWCE ask of the cluster, on a SoC that has none. */

#include <string.h>

#include <fulmine/l1_layout.h>
#include <fulmine/sleep.h>

uint8_t fulmine_parts_memory[CONFIG_FULMINE_PARTS_MEMORY_SIZE] __aligned(16);

fulmine_copy fulmine_copy_in_2d(void *l1, const void *from, size_t row, size_t rows, size_t stride)
{
	for (size_t i = 0; i < rows; i++) {
		memcpy((uint8_t *)l1 + i * row, (const uint8_t *)from + i * stride, row);
	}
	return 0;
}

fulmine_copy fulmine_copy_out_2d(void *to, const void *l1, size_t row, size_t rows, size_t stride)
{
	for (size_t i = 0; i < rows; i++) {
		memcpy((uint8_t *)to + i * stride, (const uint8_t *)l1 + i * row, row);
	}
	return 0;
}

void fulmine_copy_wait(fulmine_copy copy)
{
	ARG_UNUSED(copy);
}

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
