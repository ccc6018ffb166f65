/* SPDX-License-Identifier: Apache-2.0 */
/* AES in counter mode, under a key from the host or from the run's seed. */
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

#include <fulmine/regs/entropy.h>

#include "core.h"

struct entropy {
	struct fulmine_aes_key key;
	uint64_t counter;
};

void host_random(void *data, size_t length)
{
	/* Going on would repeat XTS tweaks and TLS nonces. No guest can bring this about. */
	if (getentropy(data, length) != 0) {
		perror("fulmine: getentropy");
		abort();
	}
}

void entropy_reseed(struct device *device)
{
	struct entropy *entropy = device->state;
	uint8_t key[FULMINE_AES_BLOCK];

	host_random(key, sizeof(key));
	fulmine_aes_expand(&entropy->key, key);
}

static void entropy_power_on(struct device *device)
{
	const struct board *board = &device->chip->board;
	struct entropy *entropy = device->state;
	uint8_t key[FULMINE_AES_BLOCK] = {0};

	if (board->seeded) {
		memcpy(key, &board->seed, sizeof(board->seed));
		fulmine_aes_expand(&entropy->key, key);
	} else {
		entropy_reseed(device);
	}
}

static bool entropy_read(struct device *device, uint32_t offset, uint32_t *value)
{
	struct entropy *entropy = device->state;
	uint8_t block[FULMINE_AES_BLOCK] = {0};

	if (offset != FULMINE_ENTROPY_DATA) {
		return false;
	}
	memcpy(block, &entropy->counter, sizeof(entropy->counter));
	entropy->counter++;
	fulmine_aes_ecb(&entropy->key, false, block, block, 1);
	memcpy(value, block, sizeof(*value));
	return true;
}

const struct device_type entropy_device = {
	.state_size = sizeof(struct entropy),
	.read = entropy_read,
	.power_on = entropy_power_on,
};
