/* SPDX-License-Identifier: Apache-2.0 */
/* The logical clocks, and the books that they keep. */
#include <stdio.h>

#include <fulmine/regs/demux.h>
#include <fulmine/regs/event_unit.h>
#include <fulmine/regs/hwcrypt.h>
#include <fulmine/regs/ledger.h>

#include "bench.h"

#define ECB FULMINE_HWCRYPT_OP_ECB

static void regions_exclude_nested_ones_and_add_up(void **state)
{
	struct bench *b = *state;

	execute(b, 7);
	begin_region(b, "outer");
	execute(b, 100);
	for (int i = 0; i < 2; i++) {
		begin_region(b, "inner");
		execute(b, 30);
		set(b, AT(LEDGER, END), 0);
	}
	execute(b, 1);
	set(b, AT(LEDGER, END), 0);
	set(b, AT(LEDGER, IDLE), 1);
	elapse(b, 1000000);
	set(b, AT(LEDGER, IDLE), 0);

	assert_int_equal(booked(b, "outer", "cycles"), 101);
	assert_int_equal(booked(b, "inner", "cycles"), 60);
	assert_int_equal(booked(b, "inner", "calls"), 2);
	assert_int_equal(booked(b, "system", "cycles"), 7);
	assert_int_equal(booked(b, "idle", "cycles"), 85000);
	assert_int_equal(booked(b, NULL, "cycles"), 85168);
	assert_float_equal(booked(b, NULL, "energy_uj"),
			   (booked(b, "outer", "energy_uj") + booked(b, "inner", "energy_uj") +
			    booked(b, "system", "energy_uj") + booked(b, "idle", "energy_uj")),
			   1e-5);
}

/* Hart 0 works for 100 cycles and hart 1 for 500. Either may reach the emulator first. */
static uint32_t fork_and_join(bool worker_first, uint64_t trap)
{
	struct bench *b = bench_open("");

	set(b, AT(EVENT_UNIT, BARRIER_SETUP(0)), 2 << 16 | 1);
	execute(b, 1000);
	begin_region(b, "work");
	set(b, AT(EVENT_UNIT, SOFTWARE_EVENT(0)), 2);
	if (!worker_first) {
		execute(b, 100);
		set(b, AT(EVENT_UNIT, BARRIER_WAIT), 0);
		assert_int_equal(get(b, AT(DEMUX, WAIT(0))), 0);
		execute(b, 55); /* going to sleep is free */
		set(b, AT(LEDGER, SUSPEND), 0);
		execute(b, trap);
		set(b, AT(LEDGER, RESUME), 0);
		execute(b, 9);
		assert_false(b->wake[0]);
	}
	b->hart = 1;
	assert_int_equal(get(b, AT(DEMUX, WAIT(1))), 1);
	execute(b, 500);
	set(b, AT(EVENT_UNIT, BARRIER_WAIT), 0);
	b->hart = 0;
	assert_int_equal(b->wake[0], !worker_first);
	if (worker_first) {
		execute(b, 100);
		set(b, AT(EVENT_UNIT, BARRIER_WAIT), 0);
	}
	assert_int_equal(get(b, AT(DEMUX, WAIT(0))), 1);
	assert_false(b->wake[0]);
	set(b, AT(LEDGER, END), 0);
	assert_int_equal(booked(b, "work", "instructions"), 600);
	assert_int_equal(booked(b, "system", "cycles"), 1000 + trap);

	uint32_t spent = (uint32_t)booked(b, "work", "cycles");

	bench_close(b);
	return spent;
}

static void a_join_costs_the_same_whoever_comes_first_and_whatever_interrupts(void **state)
{
	(void)state;
	assert_int_equal(fork_and_join(true, 0), 502);
	assert_int_equal(fork_and_join(false, 0), 502);
	assert_int_equal(fork_and_join(false, 300), 502);
}

static uint32_t five_jobs(uint64_t nanoseconds_between)
{
	struct bench *b = bench_open("");

	for (int i = 0; i < 5; i++) {
		start_hwcrypt(b, ECB, L1, L1 + 4100, 1024);
		elapse(b, nanoseconds_between);
	}

	uint32_t after_submitting = cycles(b);

	finish(b, FULMINE_HWCRYPT_BASE);
	assert_int_equal(cycles(b), 5 * after_submitting);
	bench_close(b);
	return after_submitting;
}

static void a_fifth_job_stalls_until_the_first_ends_whatever_the_emulators_time(void **state)
{
	(void)state;
	assert_in_range(five_jobs(0), 64 * 5, 64 * 5 + 10);
	assert_int_equal(five_jobs(10000000), five_jobs(0));
}

static void work_overlaps_a_job(void **state)
{
	struct bench *b = *state;

	start_hwcrypt(b, ECB, L1, L1, 1024);
	execute(b, 5000);
	finish(b, FULMINE_HWCRYPT_BASE);
	assert_int_equal(cycles(b), 5000);
}

static void a_job_takes_effect_only_at_its_end(void **state)
{
	struct bench *b = *state;

	b->l2[0] = 42;
	start_dma(b, L1, L2, 8192);
	execute(b, 1000);
	assert_int_equal(get(b, JOB(DMA, STATUS)), 1);
	assert_int_equal(b->l1[0], 0);
	execute(b, 100);
	assert_int_equal(get(b, JOB(DMA, STATUS)), 0);
	assert_int_equal(b->l1[0], 42);
}

static void interrupts_come_after_one_job_or_all(void **state)
{
	struct bench *b = *state;

	set(b, JOB(HWCRYPT, IRQ_ENABLE), FULMINE_JOB_IRQ_ENABLE_ALL);
	start_hwcrypt(b, ECB, L1, L1, 8192); /* 36 µs each */
	start_hwcrypt(b, ECB, L1, L1, 8192);
	elapse(b, 50000);
	assert_int_equal(get(b, JOB(HWCRYPT, IRQ_STATUS)), FULMINE_JOB_IRQ_STATUS_ONE);
	assert_false(b->irq[FULMINE_HWCRYPT_IRQ]);
	elapse(b, 50000);
	assert_true(b->irq[FULMINE_HWCRYPT_IRQ]);
	set(b, JOB(HWCRYPT, IRQ_STATUS), FULMINE_JOB_IRQ_STATUS_ALL);
	assert_false(b->irq[FULMINE_HWCRYPT_IRQ]);
	set(b, JOB(HWCRYPT, IRQ_ENABLE), FULMINE_JOB_IRQ_ENABLE_ONE);
	assert_true(b->irq[FULMINE_HWCRYPT_IRQ]);
}

static void waiting_for_an_engines_event_finishes_its_job(void **state)
{
	struct bench *b = *state;

	start_hwcrypt(b, ECB, L1, L1, 8192);
	assert_int_equal(get(b, AT(DEMUX, WAIT(FULMINE_HWCRYPT_EVENT))), 1);
	assert_in_range(cycles(b), 3072, 3100);
}

static void a_region_that_cannot_open_leaves_the_others_in_step(void **state)
{
	struct bench *b = *state;

	begin_region(b, "a \"b\"\n");
	set(b, AT(LEDGER, BEGIN), 0);
	begin_region(b, "a name that is longer than the limit");
	set(b, AT(LEDGER, END), 0);
	set(b, AT(LEDGER, END), 0);
	execute(b, 5);
	set(b, AT(LEDGER, END), 0);
	assert_int_equal(booked(b, "a ?b??", "cycles"), 5);

	for (int i = 0; i < 100; i++) {
		char name[16];

		snprintf(name, sizeof(name), "r%d", i);
		begin_region(b, name);
		set(b, AT(LEDGER, END), 0);
	}
	assert_string_equal(b->last_log, "ledger: too many regions, or nested too deep");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		BENCH_TEST(regions_exclude_nested_ones_and_add_up),
		cmocka_unit_test(a_join_costs_the_same_whoever_comes_first_and_whatever_interrupts),
		cmocka_unit_test(
			a_fifth_job_stalls_until_the_first_ends_whatever_the_emulators_time),
		BENCH_TEST(work_overlaps_a_job),
		BENCH_TEST(a_job_takes_effect_only_at_its_end),
		BENCH_TEST(interrupts_come_after_one_job_or_all),
		BENCH_TEST(waiting_for_an_engines_event_finishes_its_job),
		BENCH_TEST(a_region_that_cannot_open_leaves_the_others_in_step),
	};

	return cmocka_run_group_tests(tests, bench_enter_folder, bench_leave_folder);
}
