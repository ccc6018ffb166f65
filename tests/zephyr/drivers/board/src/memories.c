/* SPDX-License-Identifier: Apache-2.0 */

/* Flash and FRAM. */

#include <zephyr/drivers/eeprom.h>
#include <zephyr/drivers/flash.h>
#include <zephyr/storage/flash_map.h>
#include <zephyr/ztest.h>

#include <fulmine/l1.h>

#define STORAGE FIXED_PARTITION_OFFSET(storage_partition)
#define BLOCK   4096

static const struct device *const flash = FIXED_PARTITION_DEVICE(storage_partition);
static const struct device *const fram = DEVICE_DT_GET(DT_ALIAS(eeprom_0));
static const uint8_t *const window = (const uint8_t *)DT_REG_ADDR(DT_CHOSEN(zephyr_flash));

ZTEST_SUITE(memories, NULL, NULL, NULL, NULL, NULL);

ZTEST(memories, test_flash_only_clears_bits_and_shows_in_its_window)
{
	uint8_t byte;

	zassert_ok(flash_erase(flash, STORAGE, BLOCK));
	zassert_ok(flash_write(flash, STORAGE + 1, "\xf3", 1));
	zassert_ok(flash_write(flash, STORAGE + 1, "\x3f", 1));
	zassert_ok(flash_read(flash, STORAGE + 1, &byte, 1));
	zassert_equal(byte, 0x33);
	zassert_mem_equal(window + STORAGE, "\xff\x33\xff", 3);
	zassert_ok(flash_erase(flash, STORAGE, BLOCK));
	zassert_equal(window[STORAGE + 1], 0xff);
}

ZTEST(memories, test_flash_refuses_bad_ranges)
{
	uint64_t size;
	uint8_t bytes[2];

	zassert_ok(flash_get_size(flash, &size));
	zassert_equal(size, MB(16));
	zassert_ok(flash_read(flash, size - 2, bytes, 2));
	zassert_equal(flash_read(flash, size - 1, bytes, 2), -EINVAL);
	zassert_equal(flash_read(flash, -1, bytes, 2), -EINVAL);
	zassert_equal(flash_write(flash, 1, bytes, SIZE_MAX), -EINVAL);
	zassert_equal(flash_erase(flash, STORAGE + 1, BLOCK), -EINVAL);
	zassert_equal(flash_erase(flash, STORAGE, BLOCK - 1), -EINVAL);
}

ZTEST(memories, test_fram_from_flash_and_into_l1_at_its_end)
{
	const size_t length = 1001;
	const off_t last = eeprom_get_size(fram) - length;
	uint8_t *l1 = fulmine_l1_alloc(length);

	zassert_equal(eeprom_get_size(fram), MB(2));
	zassert_ok(eeprom_write(fram, last, window, length));
	zassert_ok(eeprom_read(fram, last, l1, length));
	zassert_mem_equal(l1, window, length);
	zassert_equal(eeprom_write(fram, last + 1, window, length), -EINVAL);
	zassert_equal(eeprom_read(fram, -1, l1, 1), -EINVAL);
	fulmine_l1_free(l1);
}
