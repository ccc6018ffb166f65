/* SPDX-License-Identifier: Apache-2.0 */

#include <mbedtls/aes.h>
#include <zephyr/storage/disk_access.h>
#include <zephyr/ztest.h>

#include <fulmine/drivers/disk.h>

#define ENGINE   DEVICE_DT_GET(DT_NODELABEL(on_engine))
#define SOFTWARE DEVICE_DT_GET(DT_NODELABEL(in_software))
#define SECTOR   512
#define SECTORS  7

/* In flash, where a driver that encrypted in place would fail. */
static const uint8_t plain[2 * SECTOR] = {[0 ... 2 * SECTOR - 1] = 'x'};
static const uint8_t key[33] = {[0 ... 15] = 0x11, [16 ... 32] = 0x22};
static uint8_t buffer[(SECTORS + 1) * SECTOR];

static int open_disk(const char *name)
{
	return disk_access_ioctl(name, DISK_IOCTL_CTRL_INIT, NULL);
}

static void close_disk(const char *name)
{
	zassert_ok(disk_access_ioctl(name, DISK_IOCTL_CTRL_DEINIT, NULL));
}

static void before(void *unused)
{
	memset(buffer, 0xff, sizeof(buffer));
	zassert_ok(disk_access_write("ram", buffer, 0, SECTORS + 1));
	zassert_ok(fulmine_xts_disk_set_key(ENGINE, key, 32));
	zassert_ok(fulmine_xts_disk_set_key(SOFTWARE, key, 32));
}

ZTEST_SUITE(xts_disk, NULL, NULL, before, NULL, NULL);

static void write_text(const char *name)
{
	zassert_ok(open_disk(name));
	zassert_ok(disk_access_write(name, plain, SECTORS - 2, 2));
	close_disk(name);
}

static void assert_text(const char *name)
{
	zassert_ok(open_disk(name));
	zassert_ok(disk_access_read(name, buffer + 1, SECTORS - 2, 2));
	zassert_mem_equal(buffer + 1, plain, sizeof(plain));
	close_disk(name);
}

ZTEST(xts_disk, test_a_sector_is_a_unit_with_its_number_as_the_tweak)
{
	static mbedtls_aes_xts_context reference;
	uint8_t expected[SECTOR];

	write_text("engine");
	mbedtls_aes_xts_init(&reference);
	zassert_ok(mbedtls_aes_xts_setkey_enc(&reference, key, 256));
	for (uint8_t sector = SECTORS - 2; sector < SECTORS; sector++) {
		uint8_t tweak[16] = {sector};

		zassert_ok(mbedtls_aes_crypt_xts(&reference, MBEDTLS_AES_ENCRYPT, SECTOR, tweak,
						 plain, expected));
		zassert_ok(disk_access_read("ram", buffer, sector, 1));
		zassert_mem_equal(buffer, expected, SECTOR);
	}
	assert_text("engine");
	assert_text("software");
}

/* Disks outlive a release. These bytes are OpenSSL's and zlib's. */
ZTEST(xts_disk, test_the_label_keeps_its_format)
{
	static const char expected[] = "4658545301000000e51507ffb4809e099e0ec5854c155bb0159db9e7";
	char found[sizeof(expected)];

	write_text("engine");
	zassert_ok(disk_access_read("ram", buffer, SECTORS, 1));
	bin2hex(buffer, sizeof(found) / 2, found, sizeof(found));
	zassert_str_equal(found, expected);
}

ZTEST(xts_disk, test_another_key_is_refused_and_nothing_is_lost)
{
	write_text("slot");
	zassert_equal(open_disk("engine"), -EACCES);
	zassert_equal(disk_access_status("engine"), DISK_STATUS_UNINIT);
	zassert_equal(disk_access_write("engine", plain, SECTORS - 1, 1), -EIO);
	zassert_ok(fulmine_xts_disk_set_key(ENGINE, NULL, 0));
	zassert_equal(open_disk("engine"), -ENOENT);
	assert_text("slot");
}

ZTEST(xts_disk, test_a_torn_label_is_written_again)
{
	write_text("engine");
	zassert_ok(disk_access_read("ram", buffer, SECTORS, 1));
	memset(buffer + 14, 0xff, SECTOR - 14);
	zassert_ok(disk_access_write("ram", buffer, SECTORS, 1));
	assert_text("engine");
	zassert_ok(fulmine_xts_disk_set_key(ENGINE, key + 1, 32));
	zassert_equal(open_disk("engine"), -EACCES);
}

ZTEST(xts_disk, test_limits)
{
	uint32_t count;

	zassert_equal(fulmine_xts_disk_set_key(ENGINE, key, 16), -EINVAL);
	zassert_ok(open_disk("engine"));
	zassert_equal(fulmine_xts_disk_set_key(ENGINE, key + 1, 32), -EBUSY);
	zassert_ok(disk_access_ioctl("engine", DISK_IOCTL_GET_SECTOR_COUNT, &count));
	zassert_equal(count, SECTORS);
	zassert_equal(disk_access_write("engine", plain, SECTORS - 1, 2), -EINVAL);
	zassert_equal(disk_access_write("engine", plain, UINT32_MAX, 2), -EINVAL);
	zassert_equal(disk_access_read("engine", buffer, 1, UINT32_MAX), -EINVAL);
	close_disk("engine");
}
