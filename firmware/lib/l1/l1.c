/* SPDX-License-Identifier: Apache-2.0 */
/* First fit over a sorted table outside L1, so that an overrun cannot damage the allocator. */
#include <fulmine/l1.h>

#include <stdint.h>
#include <string.h>

#include <fulmine/port/board.h>
#include <fulmine/port/cluster.h>

#define MAX_BUFFERS 32
#define ALIGNMENT   16u

static struct span {
	uint8_t *start;
	uint8_t *end;
} used[MAX_BUFFERS];

static size_t count;

/* The free space below buffer `index`, or above the last. */
static struct span gap(size_t index)
{
	size_t size;
	uint8_t *memory = fulmine_cluster_memory(&size);

	return (struct span){
		.start = index > 0 ? used[index - 1].end : memory,
		.end = index < count ? used[index].start
				     : memory + (size & ~(size_t)(ALIGNMENT - 1)),
	};
}

void *fulmine_l1_alloc(size_t size)
{
	unsigned int key = fulmine_board_lock();
	uint8_t *buffer = NULL;

	for (size_t i = 0; size > 0 && count < MAX_BUFFERS && i <= count; i++) {
		struct span free = gap(i);

		if (size <= (size_t)(free.end - free.start)) {
			buffer = free.start;
			memmove(&used[i + 1], &used[i], (count++ - i) * sizeof(used[0]));
			used[i].start = buffer;
			used[i].end = buffer + (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
			break;
		}
	}
	fulmine_board_unlock(key);
	return buffer;
}

void fulmine_l1_free(void *buffer)
{
	unsigned int key = fulmine_board_lock();

	for (size_t i = 0; i < count; i++) {
		if (used[i].start == buffer) {
			memmove(&used[i], &used[i + 1], (--count - i) * sizeof(used[0]));
			break;
		}
	}
	fulmine_board_unlock(key);
}

size_t fulmine_l1_available(void)
{
	unsigned int key = fulmine_board_lock();
	size_t largest = 0;

	for (size_t i = 0; count < MAX_BUFFERS && i <= count; i++) {
		struct span free = gap(i);

		if ((size_t)(free.end - free.start) > largest) {
			largest = free.end - free.start;
		}
	}
	fulmine_board_unlock(key);
	return largest;
}
