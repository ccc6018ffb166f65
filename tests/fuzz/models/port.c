/* SPDX-License-Identifier: Apache-2.0 */

/* What the host port lacks for networks, and an L1 whose buffers the sanitizer can tell apart. */

#include "port.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include <fulmine/l1.h>
#include <fulmine/port/board.h>
#include <fulmine/port/cluster.h>
#include <fulmine/port/queue.h>
#include <fulmine/port/store.h>

struct fulmine_nn network;

static uint8_t fram[2 << 20];

size_t fulmine_l1_available(void)
{
	size_t size;

	fulmine_cluster_memory(&size);
	return size;
}

void *fulmine_l1_alloc(size_t size)
{
	return size > 0 && size <= fulmine_l1_available() ? malloc(size) : NULL;
}

void fulmine_l1_free(void *buffer)
{
	free(buffer);
}

uint64_t fulmine_board_stream(void)
{
	return 1;
}

uint32_t fulmine_store_fram_size(void)
{
	return sizeof(fram);
}

static void *in_stage(const void *l2, size_t length)
{
	const size_t offset = (const uint8_t *)l2 - (const uint8_t *)&network.stage;

	assert(offset < sizeof(network.stage));
	assert(offset % FULMINE_NN_STAGE_BYTES + length <= FULMINE_NN_STAGE_BYTES);
	return (void *)l2;
}

void fulmine_queue_constants(void *l2, const void *from, size_t length)
{
	memcpy(in_stage(l2, length), from, length);
}

void fulmine_queue_fram_read(void *l2, uint32_t offset, size_t length)
{
	assert(offset + length <= sizeof(fram));
	memcpy(in_stage(l2, length), fram + offset, length);
}

void fulmine_queue_fram_write(const void *l2, uint32_t offset, size_t length)
{
	assert(offset >= FULMINE_NN_SPARE_FRAM && offset + length <= sizeof(fram));
	memcpy(fram + offset, in_stage(l2, length), length);
}

/* No cipher, but as with one, a unit comes back only under the tweak with which it went. */
void fulmine_queue_xts(const struct fulmine_units *units)
{
	uint8_t *data = units->data;

	assert(units->unit_bytes >= 16);
	for (size_t unit = 0; unit < units->count; unit++) {
		const uint8_t mask = 1 + 59 * units->tweak[2] + 7 * (units->tweak[3] + unit);

		for (size_t i = 0; i < units->unit_bytes; i++) {
			*data++ ^= mask;
		}
	}
}

int fulmine_queue_finish(void)
{
	return 0;
}

/* Every job is done at once, and there is one thread. */

void fulmine_queue_claim(void)
{
}

void fulmine_queue_release(void)
{
}

void fulmine_queue_wait_memories(void)
{
}

void fulmine_queue_wait_cipher(void)
{
}
