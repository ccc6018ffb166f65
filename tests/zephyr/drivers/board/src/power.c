/* SPDX-License-Identifier: Apache-2.0 */

#include <zephyr/pm/policy.h>
#include <zephyr/ztest.h>

#include <fulmine/drivers/clock_control.h>
#include <fulmine/drivers/cluster.h>
#include <fulmine/drivers/crypto.h>
#include <fulmine/hal/adc.h>
#include <fulmine/hal/ledger.h>
#include <fulmine/l1.h>

static const struct device *const power = DEVICE_DT_GET_ONE(fulmine_power);
static const struct device *const crypto = DEVICE_DT_GET_ONE(fulmine_hwcrypt);
static const struct device *const cluster = DEVICE_DT_GET_ONE(fulmine_event_unit);

static struct cipher_ctx aes = {
	.key.bit_stream = (const uint8_t *)"sixteen byte key",
	.keylen = 16,
	.flags = CAP_RAW_KEY | CAP_INPLACE_OPS | CAP_SYNC_OPS,
};

static int configure(enum fulmine_mode mode, uint32_t supply_mv)
{
	struct fulmine_clock_config config = {mode, supply_mv};

	return clock_control_configure(power, NULL, &config);
}

static uint32_t rate_at(enum fulmine_mode mode, uint32_t supply_mv)
{
	uint32_t rate;

	zassert_ok(configure(mode, supply_mv));
	zassert_ok(clock_control_get_rate(power, NULL, &rate));
	return rate;
}

static int encrypt(uint8_t block[16])
{
	struct cipher_pkt pkt = {.in_buf = block, .in_len = 16};

	return cipher_block_op(&aes, &pkt);
}

static void before(void *unused)
{
	/* While a sensor runs, the ledger takes idle time from its pace and not from the timer. */
	fulmine_hal_adc_disable();
	zassert_ok(cipher_begin_session(crypto, &aes, CRYPTO_CIPHER_ALGO_AES,
					CRYPTO_CIPHER_MODE_ECB, CRYPTO_CIPHER_OP_ENCRYPT));
}

static void after(void *unused)
{
	zassert_ok(cipher_free_session(crypto, &aes));
	zassert_ok(configure(FULMINE_MODE_CRY_CNN_SW, 800));
}

ZTEST_SUITE(power, NULL, NULL, before, after, NULL);

ZTEST(power, test_the_clock_follows_mode_and_supply)
{
	zassert_equal(rate_at(FULMINE_MODE_CRY_CNN_SW, 800), MHZ(85));
	zassert_equal(rate_at(FULMINE_MODE_KEC_CNN_SW, 800), MHZ(104));
	zassert_equal(rate_at(FULMINE_MODE_SW, 800), MHZ(120));
	zassert_true(rate_at(FULMINE_MODE_SW, 1200) > MHZ(120));
	zassert_equal(configure(FULMINE_MODE_SW, 799), -EINVAL);
	zassert_equal(configure(FULMINE_MODE_SW, 1201), -EINVAL);
	zassert_equal(configure(FULMINE_MODE_SW + 1, 800), -EINVAL);
}

ZTEST(power, test_aes_needs_its_mode)
{
	uint8_t block[16] = {0};

	zassert_ok(configure(FULMINE_MODE_KEC_CNN_SW, 800));
	zassert_equal(encrypt(block), -EPERM);
	zassert_ok(configure(FULMINE_MODE_CRY_CNN_SW, 800));
	zassert_ok(encrypt(block));
}

static uint64_t picojoules_asleep(void)
{
	uint64_t start = fulmine_hal_energy_pj();

	k_msleep(300);
	return fulmine_hal_energy_pj() - start;
}

ZTEST(power, test_deeper_states_cost_less_and_spare_a_buffer_in_l1)
{
	uint64_t deep = picojoules_asleep();
	char *buffer = strcpy(fulmine_l1_alloc(16), "still here");
	uint64_t fll_off = picojoules_asleep();

	zassert_str_equal(buffer, "still here");
	fulmine_l1_free(buffer);
	pm_policy_state_all_lock_get();

	uint64_t fll_on = picojoules_asleep();

	pm_policy_state_all_lock_put();
	zassert_true(deep < fll_off && fll_off < fll_on, "%llu %llu %llu", deep, fll_off, fll_on);
}

static void count(void *counts, unsigned int hart, unsigned int harts)
{
	((int *)counts)[hart]++;
}

ZTEST(power, test_keys_and_workers_come_back_after_deep_sleep)
{
	uint8_t blocks[3][16] = {0};
	int counts[FULMINE_CLUSTER_HARTS] = {0};

	ARRAY_FOR_EACH(blocks, i)
	{
		zassert_ok(encrypt(blocks[i]));
		zassert_mem_equal(blocks[i], blocks[0], 16);
		zassert_ok(fulmine_cluster_fork(cluster, count, counts, FULMINE_CLUSTER_HARTS));

		/* With a fork open the cluster stays on, and after the join it does not. */
		k_msleep(50);
		zassert_ok(fulmine_cluster_join(cluster));
		k_msleep(50);
	}
	zassert_mem_equal(counts, ((int[]){0, 3, 3, 3}), sizeof(counts));
}
