/* SPDX-License-Identifier: Apache-2.0 */

#include <psa/internal_trusted_storage.h>
#include <zephyr/drivers/hwinfo.h>
#include <zephyr/ztest.h>

ZTEST_SUITE(psa_storage, NULL, NULL, NULL, NULL, NULL);

ZTEST(psa_storage, test_the_device_id_fits_any_buffer)
{
	uint8_t whole[20] = {0};
	uint8_t part[4] = {0};

	zassert_equal(hwinfo_get_device_id(whole, sizeof(whole)), 16);
	zassert_equal(hwinfo_get_device_id(part, 3), 3);
	zassert_mem_equal(part, whole, 3);
	zassert_equal(part[3] | whole[16], 0);
}

ZTEST(psa_storage, test_an_entry_comes_back)
{
	char text[8];
	size_t length;

	zassert_ok(psa_its_set(1, 6, "secret", PSA_STORAGE_FLAG_NONE));
	zassert_ok(psa_its_get(1, 0, sizeof(text), text, &length));
	zassert_equal(length, 6);
	zassert_mem_equal(text, "secret", 6);
}
