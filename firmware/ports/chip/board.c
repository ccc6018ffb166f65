/* SPDX-License-Identifier: Apache-2.0 */
#include <fulmine/port/board.h>

#include <fulmine/hal/board.h>
#include <fulmine/hal/ledger.h>

uint64_t fulmine_board_stream(void)
{
	return fulmine_hal_stream();
}

bool fulmine_board_full_speed(void)
{
	return fulmine_hal_full_speed();
}

const char *fulmine_board_emulator(void)
{
	switch (fulmine_hal_emulator()) {
	case FULMINE_SOC_EMULATOR_RENODE:
		return "renode";
	case FULMINE_SOC_EMULATOR_QEMU:
		return "qemu";
	default:
		return "none";
	}
}

void fulmine_board_entropy(void *data, size_t length)
{
	fulmine_hal_entropy(data, length);
}

int fulmine_board_key(unsigned int slot, void *key, size_t size)
{
	unsigned int lock = fulmine_board_lock();
	int length = fulmine_hal_key_read(slot, key, size);

	fulmine_board_unlock(lock);
	return length;
}

struct fulmine_board_cost fulmine_board_cost(void)
{
	unsigned int lock = fulmine_board_lock();
	struct fulmine_board_cost cost = {fulmine_hal_elapsed_us(), fulmine_hal_energy_pj()};

	fulmine_board_unlock(lock);
	return cost;
}

bool fulmine_board_region(uint32_t number, struct fulmine_board_region *region)
{
	unsigned int lock = fulmine_board_lock();

	region->energy_pj = fulmine_hal_region_energy_pj(number, region->name);
	fulmine_board_unlock(lock);
	return region->name[0] != '\0';
}

void fulmine_board_count_frames(uint32_t sent, uint32_t lost, uint32_t waiting)
{
	fulmine_hal_write(FULMINE_SOC_CONTROL_BASE + FULMINE_SOC_FRAMES_SENT, sent);
	fulmine_hal_write(FULMINE_SOC_CONTROL_BASE + FULMINE_SOC_FRAMES_LOST, lost);
	fulmine_hal_write(FULMINE_SOC_CONTROL_BASE + FULMINE_SOC_FRAMES_WAITING, waiting);
}
