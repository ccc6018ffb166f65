/* SPDX-License-Identifier: Apache-2.0 */

#include <zephyr/drivers/dma.h>
#include <zephyr/ztest.h>

#include <fulmine/l1.h>

#define SIZE 9001

static const struct device *const dma = DEVICE_DT_GET_ONE(fulmine_dma);
static uint8_t source[SIZE];
static uint8_t target[2][SIZE + 1];
static size_t l1_before;

K_MSGQ_DEFINE(dma_events, sizeof(int), 8, sizeof(int));

static void note(const struct device *dev, void *user_data, uint32_t channel, int status)
{
	zassert_ok(k_msgq_put(&dma_events, &status, K_NO_WAIT));
}

static void expect(int status)
{
	int event;

	zassert_ok(k_msgq_get(&dma_events, &event, K_SECONDS(10)));
	zassert_equal(event, status);
}

static struct dma_block_config block(const void *from, void *to)
{
	return (struct dma_block_config){
		.source_address = (uintptr_t)from,
		.dest_address = (uintptr_t)to,
		.block_size = SIZE,
	};
}

static int configure(uint32_t channel, struct dma_block_config head)
{
	struct dma_config config = {
		.channel_direction = MEMORY_TO_MEMORY,
		.complete_callback_en = true,
		.block_count = head.next_block != NULL ? 2 : 1,
		.head_block = &head,
		.dma_callback = note,
	};

	return dma_config(dma, channel, &config);
}

static void before(void *unused)
{
	ARRAY_FOR_EACH(source, i)
	{
		source[i] = i % 251 + 1;
	}
	memset(target, 0, sizeof(target));
	l1_before = fulmine_l1_available();
}

static void after(void *unused)
{
	zassert_equal(k_msgq_num_used_get(&dma_events), 0);
	zassert_equal(fulmine_l1_available(), l1_before, "L1 leaked");
}

ZTEST_SUITE(dma, NULL, NULL, before, after, NULL);

ZTEST(dma, test_a_list_into_l1_and_out_again)
{
	uint8_t *l1 = fulmine_l1_alloc(SIZE);
	struct dma_block_config in = block(source, l1);
	struct dma_block_config out = block(l1, target[0]);

	in.next_block = &out;
	zassert_ok(configure(0, in));
	zassert_ok(dma_start(dma, 0));
	expect(DMA_STATUS_BLOCK);
	expect(DMA_STATUS_COMPLETE);
	zassert_mem_equal(target[0], source, SIZE);
	zassert_equal(target[0][SIZE], 0);
	fulmine_l1_free(l1);
}

ZTEST(dma, test_two_channels_within_l2)
{
	ARRAY_FOR_EACH(target, i)
	{
		zassert_ok(configure(i, block(source, target[i])));
		zassert_ok(dma_start(dma, i));
	}
	expect(DMA_STATUS_COMPLETE);
	expect(DMA_STATUS_COMPLETE);
	zassert_mem_equal(target[0], source, SIZE);
	zassert_mem_equal(target[1], source, SIZE);
}

ZTEST(dma, test_suspend_resume_and_stop)
{
	struct dma_status status;
	unsigned int key = irq_lock();

	ARRAY_FOR_EACH(target, i)
	{
		zassert_ok(configure(i, block(source, target[i])));
		zassert_ok(dma_start(dma, i));
		zassert_ok(dma_suspend(dma, i));
	}
	irq_unlock(key);
	k_msleep(10);
	zassert_ok(dma_get_status(dma, 0, &status));
	zassert_true(status.busy);
	zassert_equal(status.pending_length, SIZE - CONFIG_FULMINE_DMA_BOUNCE_SIZE);
	zassert_equal(configure(0, block(source, target[0])), -EBUSY);

	zassert_ok(dma_stop(dma, 1));
	zassert_ok(dma_resume(dma, 0));
	expect(DMA_STATUS_COMPLETE);
	zassert_mem_equal(target[0], source, SIZE);
	zassert_equal(target[1][SIZE - 1], 0);
}

ZTEST(dma, test_what_the_engine_cannot_do)
{
	const void *flash = (const void *)DT_REG_ADDR(DT_CHOSEN(zephyr_flash));
	void *l1 = fulmine_l1_alloc(l1_before);

	zassert_equal(configure(0, block(flash, target[0])), -EINVAL);
	zassert_equal(dma_start(dma, 0), -EINVAL);
	zassert_equal(configure(0, block(l1, l1)), -EINVAL);
	zassert_equal(configure(4, block(source, l1)), -EINVAL);
	zassert_ok(configure(0, block(source, target[0])));
	zassert_equal(dma_start(dma, 0), -ENOMEM);
	fulmine_l1_free(l1);
}
