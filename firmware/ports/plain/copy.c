/* SPDX-License-Identifier: Apache-2.0 */

/* Copies into and out of L1 where there is no DMA: on another SoC, and on the host. */

#include <string.h>

#include <fulmine/port/cluster.h>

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
	(void)copy;
}
