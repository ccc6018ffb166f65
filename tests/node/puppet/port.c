/* SPDX-License-Identifier: Apache-2.0 */

/* The port headers, as strict as the chip: a call that it would refuse stops the test. */

#include <assert.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include <fulmine/kernels.h>
#include <fulmine/l1.h>
#include <fulmine/port/board.h>
#include <fulmine/port/boot.h>
#include <fulmine/port/cipher_device.h>
#include <fulmine/port/store.h>
#include <fulmine/region.h>
#include <fulmine/regs/map.h>

#include "puppet.h"

struct board board = {.fram_budget = UINT64_MAX, .flash_budget = UINT64_MAX};

static struct {
	struct fulmine_aes_key key;
	uint8_t tweak[16];
	bool decrypt;
	bool taken;
	bool ended;
} cipher;

int fulmine_board_key(unsigned int slot, void *key, size_t size)
{
	const struct fulmine_key_file_slot *entry = &board.key_store.slots[slot];

	if (entry->length == 0) {
		return -ENOENT;
	}
	if (!(entry->flags & FULMINE_KEY_FILE_READABLE)) {
		return -EACCES;
	}
	if (entry->length > size) {
		return -ENOBUFS;
	}
	memcpy(key, entry->bytes, entry->length);
	return entry->length;
}

int fulmine_cipher_xts_begin(unsigned int slot, bool decrypt, const uint8_t tweak[16])
{
	assert(!cipher.taken && board.key_store.slots[slot].length == 32);
	fulmine_aes_expand(&cipher.key, board.key_store.slots[slot].bytes + 16);
	fulmine_aes_ecb(&cipher.key, false, tweak, cipher.tweak, 1);
	fulmine_aes_expand(&cipher.key, board.key_store.slots[slot].bytes);
	cipher.decrypt = decrypt;
	cipher.taken = true;
	cipher.ended = false;
	return 0;
}

int fulmine_cipher_xts_update(const void *in, void *out, size_t length)
{
	assert(cipher.taken && !cipher.ended && length >= 16);
	/* The core is not built with the sanitizers, so this is where they see both buffers. */
	memmove(out, in, length);
	fulmine_xts(&cipher.key, cipher.decrypt, cipher.tweak, out, out, length);
	cipher.ended = length % 16 != 0;
	return 0;
}

void fulmine_cipher_xts_end(void)
{
	cipher.taken = false;
}

int fulmine_cipher_device_begin(const char *name, unsigned int slot, bool decrypt,
				const uint8_t tweak[16])
{
	assert(strcmp(name, "hwcrypt") == 0);
	return board.key_store.slots[slot].length > 0
		       ? fulmine_cipher_xts_begin(slot, decrypt, tweak)
		       : -ENOENT;
}

int fulmine_cipher_device_update(const void *in, void *out, size_t length)
{
	return fulmine_cipher_xts_update(in, out, length);
}

void fulmine_cipher_device_end(void)
{
	fulmine_cipher_xts_end();
}

uint32_t fulmine_store_fram_size(void)
{
	return board.fram_size;
}

int fulmine_store_fram_read(uint32_t offset, void *data, size_t length)
{
	assert(offset + length <= board.fram_size);
	memcpy(data, board.fram + offset, length);
	return 0;
}

int fulmine_store_fram_write(uint32_t offset, const void *data, size_t length)
{
	assert(offset + length <= board.fram_size);
	if (length > board.fram_budget) {
		memcpy(board.fram + offset, data, board.fram_budget);
		_exit(POWER_CUT_STATUS);
	}
	board.fram_budget -= length;
	memcpy(board.fram + offset, data, length);
	return 0;
}

const uint8_t *fulmine_store_flash(uint32_t offset)
{
	return offset == FULMINE_PARTITION_SETTINGS_OFFSET ? board.settings : board.flash + offset;
}

/* NOR flash: a write only clears bits, and an erase, for which `data` is NULL, sets them. */
static int change_flash(uint32_t offset, const uint8_t *data, size_t length)
{
	bool cut = board.flash_budget-- == 0;

	assert(offset + length <= FULMINE_FLASH_SIZE);
	for (size_t i = 0; i < (cut ? length / 2 : length); i++) {
		board.flash[offset + i] = data != NULL ? board.flash[offset + i] & data[i] : 0xff;
	}
	if (cut) {
		_exit(POWER_CUT_STATUS);
	}
	return 0;
}

int fulmine_store_flash_write(uint32_t offset, const void *data, size_t length)
{
	return change_flash(offset, data, length);
}

int fulmine_store_flash_erase(uint32_t offset, size_t length)
{
	assert((offset | length) % FULMINE_STORE_FLASH_BLOCK == 0);
	return change_flash(offset, NULL, length);
}

void fulmine_boot_end_trial(void)
{
	call_python("end_trial", 0, NULL, 0);
}

void fulmine_boot_restart(void)
{
	_exit(RESTART_STATUS);
}

void fulmine_board_count_frames(uint32_t sent, uint32_t lost, uint32_t waiting)
{
	(void)sent;
	(void)lost;
	(void)waiting;
}

/* A board that draws 2 mW, of which each of 64 regions has an equal share. */
struct fulmine_board_cost fulmine_board_cost(void)
{
	return (struct fulmine_board_cost){board.now_us + 1, 2000 * board.now_us};
}

bool fulmine_board_region(uint32_t number, struct fulmine_board_region *region)
{
	snprintf(region->name, sizeof(region->name), "%031u", number);
	region->energy_pj = fulmine_board_cost().energy_pj / 64;
	return number < 64;
}

uint64_t fulmine_board_stream(void)
{
	return board.stream;
}

bool fulmine_board_full_speed(void)
{
	return board.full_speed;
}

const char *fulmine_board_emulator(void)
{
	return "renode";
}

void fulmine_region_begin(const char *name)
{
	assert(strlen(name) < 32);
	board.open_regions++;
}

void fulmine_region_end(void)
{
	assert(board.open_regions-- > 0);
}

const char *fulmine_transport_os(void)
{
	return "baremetal";
}

uint64_t fulmine_transport_now_us(void)
{
	return board.now_us;
}

int fulmine_transport_start(const struct fulmine_transport_config *config)
{
	board.transport = config;
	return 0;
}

void fulmine_transport_poll(void)
{
	call_python("poll", 0, NULL, 0);
}

void fulmine_transport_wait(uint32_t timeout_ms)
{
	/* Sleep inside a region would be charged to it. */
	assert(board.open_regions == 0);
	board.now_us += timeout_ms * UINT64_C(1000);
}

void fulmine_transport_lock(void)
{
}

void fulmine_transport_unlock(void)
{
}

bool fulmine_transport_is_served_elsewhere(void)
{
	return false;
}

void fulmine_transport_wake(void)
{
}

void fulmine_transport_restart(void)
{
	call_python("restart", 0, NULL, 0);
}

void fulmine_transport_stop(void)
{
	board.transport = NULL;
}

void fulmine_l1_call(void (*function)(void *), void *argument, size_t stack_bytes)
{
	(void)stack_bytes;
	function(argument);
}
