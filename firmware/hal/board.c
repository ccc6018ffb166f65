/* SPDX-License-Identifier: Apache-2.0 */
#include <fulmine/hal/board.h>

#include <errno.h>
#include <string.h>

/* The emulator acts on the request at its next chance, which may be some instructions away. */
__attribute__((noreturn)) static void request(uint32_t offset, uint32_t value)
{
	fulmine_hal_write(FULMINE_SOC_CONTROL_BASE + offset, value);
	for (;;) {
		__asm__ volatile("wfi");
	}
}

void fulmine_hal_exit(uint32_t status)
{
	request(FULMINE_SOC_EXIT, status);
}

void fulmine_hal_reset(void)
{
	request(FULMINE_SOC_RESET, 1);
}

uint64_t fulmine_hal_stream(void)
{
	uintptr_t address = FULMINE_SOC_CONTROL_BASE + FULMINE_SOC_STREAM(0);
	uint64_t stream;

	/* A snapshot may be restored between the two words. */
	do {
		stream = fulmine_hal_read64(address);
	} while ((uint32_t)stream != fulmine_hal_read(address));
	return stream;
}

/* Fills a buffer from registers that are `step` bytes apart. */
static void read_bytes(uintptr_t address, size_t step, uint8_t *data, size_t length)
{
	for (size_t at = 0; at < length; at += 4, address += step) {
		uint32_t word = fulmine_hal_read(address);

		memcpy(data + at, &word, length - at < 4 ? length - at : 4);
	}
}

int fulmine_hal_key_read(unsigned int slot, void *key, size_t size)
{
	if (slot > FULMINE_KEY_STORE_SLOT_INDEX_MASK) {
		return -ENOENT;
	}
	fulmine_hal_write(FULMINE_KEY_STORE_BASE + FULMINE_KEY_STORE_SLOT, slot);

	uint32_t info = fulmine_hal_read(FULMINE_KEY_STORE_BASE + FULMINE_KEY_STORE_INFO);
	size_t length = info & FULMINE_KEY_STORE_INFO_LENGTH_MASK;

	if (length == 0) {
		return -ENOENT;
	}
	if (!(info & FULMINE_KEY_STORE_INFO_READABLE)) {
		return -EACCES;
	}
	if (length > size) {
		return -ENOBUFS;
	}
	read_bytes(FULMINE_KEY_STORE_BASE + FULMINE_KEY_STORE_DATA(0), 4, key, length);
	return (int)length;
}

void fulmine_hal_entropy_at(uintptr_t base, void *data, size_t length)
{
	read_bytes(base + FULMINE_ENTROPY_DATA, 0, data, length);
}

void fulmine_hal_watchdog_start_at(uintptr_t base, uint32_t timeout_ms, bool warn)
{
	fulmine_hal_write(base + FULMINE_WATCHDOG_TIMEOUT, timeout_ms);
	fulmine_hal_write(base + FULMINE_WATCHDOG_CONTROL,
			  FULMINE_WATCHDOG_CONTROL_ENABLE |
				  (warn ? FULMINE_WATCHDOG_CONTROL_WARN : 0));
}
