/* SPDX-License-Identifier: Apache-2.0 */

/* Asynchronous operations, interrupts, and several threads on one engine. */

#include <fulmine/l1.h>

#include "common.h"

#define ENGINE_IRQ DT_IRQN(DT_NODELABEL(hwcrypt))
#define LENGTH     (CONFIG_FULMINE_HWCRYPT_SLEEP_THRESHOLD + 5)
#define PATIENCE   K_SECONDS(30)

struct completion {
	struct cipher_pkt *pkt;
	int status;
};

K_MSGQ_DEFINE(completions, sizeof(struct completion), 2 * CONFIG_FULMINE_CRYPTO_QUEUE_LENGTH, 4);

static K_THREAD_STACK_ARRAY_DEFINE(stacks, 2, 2048);
static struct k_thread threads[2];
static struct cipher_ctx async;
static struct cipher_ctx sync;

static void completed(struct cipher_pkt *pkt, int status)
{
	const struct completion completion = {pkt, status};

	zassert_ok(k_msgq_put(&completions, &completion, K_NO_WAIT));
}

static void expect_completion(struct cipher_pkt *pkt, int status)
{
	struct completion completion;

	zassert_ok(k_msgq_get(&completions, &completion, PATIENCE));
	zassert_equal_ptr(completion.pkt, pkt);
	zassert_equal_ptr(pkt->ctx, &async);
	zassert_equal(completion.status, status);
}

static void before(void *unused)
{
	async = context(CAP_RAW_KEY | CAP_ASYNC_OPS | CAP_SEPARATE_IO_BUFS, 32);
	sync = context(SEPARATE, 32);
	fill(big[0], 2 * LENGTH, 6);
	zassert_ok(cipher_callback_set(ENGINE, completed));
	zassert_ok(fulmine_xts_begin_session(ENGINE, &async, ENCRYPT));
	zassert_ok(fulmine_xts_begin_session(ENGINE, &sync, ENCRYPT));
}

static void after(void *unused)
{
	irq_enable(ENGINE_IRQ);
	k_msleep(2 * CONFIG_FULMINE_HWCRYPT_TIMEOUT_MS);
	zassert_equal(k_msgq_num_used_get(&completions), 0, "a job called back twice");
	zassert_ok(cipher_free_session(ENGINE, &async));
	zassert_ok(cipher_free_session(ENGINE, &sync));
}

ZTEST_SUITE(crypto_threads, NULL, NULL, before, after, NULL);

static void assert_as_synchronous(const struct cipher_pkt *pkt, const uint8_t *tweak)
{
	struct cipher_pkt again = packet(pkt->in_buf, big[0] + 2 * LENGTH, pkt->in_len);

	zassert_ok(fulmine_xts_op(&sync, &again, tweak));
	zassert_equal(pkt->out_len, pkt->in_len);
	zassert_mem_equal(pkt->out_buf, again.out_buf, pkt->in_len);
}

ZTEST(crypto_threads, test_two_queued_jobs_call_back_once_each)
{
	struct cipher_pkt first = packet(big[0], big[1], LENGTH);
	struct cipher_pkt second = packet(big[0] + LENGTH, big[1] + LENGTH, LENGTH);
	uint8_t tweak[FULMINE_XTS_TWEAK_SIZE];

	zassert_ok(fulmine_xts_op(&async, &first, memcpy(tweak, key, sizeof(tweak))));
	zassert_ok(fulmine_xts_op(&async, &second, memcpy(tweak, key + 16, sizeof(tweak))));
	zassert_equal(cipher_free_session(ENGINE, &async), -EBUSY);
	expect_completion(&first, 0);
	expect_completion(&second, 0);
	assert_as_synchronous(&first, key);
	assert_as_synchronous(&second, key + 16);
}

ZTEST(crypto_threads, test_other_threads_run_while_a_job_waits)
{
	struct cipher_pkt pkt = packet(big[0], big[1], LENGTH);

	/* With the interrupt held back, a driver that polled would finish the job regardless. */
	irq_disable(ENGINE_IRQ);
	zassert_ok(fulmine_xts_op(&async, &pkt, key));
	k_msleep(CONFIG_FULMINE_HWCRYPT_TIMEOUT_MS / 10);
	zassert_equal(k_msgq_num_used_get(&completions), 0);
	irq_enable(ENGINE_IRQ);
	expect_completion(&pkt, 0);
	assert_as_synchronous(&pkt, key);
}

ZTEST(crypto_threads, test_a_lost_interrupt_times_out)
{
	struct cipher_pkt pkt = packet(big[0], big[1], LENGTH);
	size_t room = fulmine_l1_available();

	irq_disable(ENGINE_IRQ);
	zassert_equal(fulmine_xts_op(&sync, &pkt, key), -ETIMEDOUT);
	zassert_ok(fulmine_xts_op(&async, &pkt, key));
	expect_completion(&pkt, -ETIMEDOUT);
	zassert_equal(pkt.out_len, 0);
	zassert_equal(fulmine_l1_available(), room);

	irq_enable(ENGINE_IRQ);
	zassert_ok(fulmine_xts_op(&async, &pkt, key));
	expect_completion(&pkt, 0);
	assert_as_synchronous(&pkt, key);
}

ZTEST(crypto_threads, test_a_full_queue_refuses_and_loses_nothing)
{
	struct cipher_pkt pkt = packet(big[0], big[1], 32);
	int accepted = 0;
	int error;

	/* This thread is cooperative, so the driver's does not run yet. */
	while ((error = fulmine_xts_op(&async, &pkt, key)) == 0) {
		accepted++;
	}
	zassert_equal(error, -EAGAIN);
	zassert_true(accepted >= CONFIG_FULMINE_CRYPTO_QUEUE_LENGTH);
	while (accepted-- > 0) {
		expect_completion(&pkt, 0);
	}
}

ZTEST(crypto_threads, test_asynchronous_work_needs_a_callback)
{
	struct cipher_pkt pkt = packet(big[0], big[1], 32);

	zassert_ok(cipher_callback_set(ENGINE, NULL));
	zassert_equal(fulmine_xts_op(&async, &pkt, key), -EINVAL);
}

/* Decrypts over and over what the software device has encrypted, under a key of its own. */
static void decrypt_repeatedly(void *index, void *unused1, void *unused2)
{
	size_t offset = (uintptr_t)index * LENGTH;
	uint8_t *sealed = big[1] + offset;
	struct cipher_ctx ctx = context(SEPARATE, 32);
	struct cipher_pkt pkt = packet(big[0] + offset, sealed, LENGTH);

	ctx.key.bit_stream += 8 * (uintptr_t)index;
	zassert_ok(fulmine_xts_begin_session(SOFTWARE, &ctx, ENCRYPT));
	zassert_ok(fulmine_xts_op(&ctx, &pkt, key));
	zassert_ok(cipher_free_session(SOFTWARE, &ctx));

	pkt = packet(sealed, sealed + 2 * LENGTH, LENGTH);
	zassert_ok(fulmine_xts_begin_session(ENGINE, &ctx, DECRYPT));
	for (int round = 0; round < 5; round++) {
		memset(pkt.out_buf, 0, LENGTH);
		zassert_ok(fulmine_xts_op(&ctx, &pkt, key));
		zassert_mem_equal(pkt.out_buf, big[0] + offset, LENGTH);
		k_yield();
	}
	zassert_ok(cipher_free_session(ENGINE, &ctx));
}

ZTEST(crypto_threads, test_threads_share_the_engine)
{
	ARRAY_FOR_EACH(threads, i)
	{
		k_thread_create(&threads[i], stacks[i], K_THREAD_STACK_SIZEOF(stacks[i]),
				decrypt_repeatedly, (void *)i, NULL, NULL, 1, 0, K_NO_WAIT);
	}
	ARRAY_FOR_EACH_PTR(threads, thread)
	{
		zassert_ok(k_thread_join(thread, PATIENCE));
	}
}
