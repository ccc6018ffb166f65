/* SPDX-License-Identifier: Apache-2.0 */

#include <zephyr/drivers/entropy.h>
#include <zephyr/ztest.h>

static const struct device *const entropy = DEVICE_DT_GET(DT_CHOSEN(zephyr_entropy));

ZTEST_SUITE(entropy, NULL, NULL, NULL, NULL, NULL);

ZTEST(entropy, test_an_odd_buffer_is_filled_evenly_and_no_further)
{
	uint8_t bytes[1 + 1023 + 1] = {0};
	unsigned int ones = 0;

	zassert_ok(entropy_get_entropy(entropy, bytes + 1, 1023));
	zassert_equal(bytes[0] | bytes[1024], 0);
	ARRAY_FOR_EACH(bytes, i)
	{
		ones += POPCOUNT(bytes[i]);
	}
	/* Ten standard deviations. */
	zassert_within(ones, 1023 * 4, 450);
}

ZTEST(entropy, test_two_draws_differ)
{
	uint8_t draws[2][16];

	zassert_ok(entropy_get_entropy(entropy, draws[0], 16));
	zassert_equal(entropy_get_entropy_isr(entropy, draws[1], 16, 0), 16);
	zassert_not_equal(memcmp(draws[0], draws[1], 16), 0);
}
