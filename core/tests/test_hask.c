/* SPDX-License-Identifier: Apache-2.0 */
/* HASK under the sanitizers: random schedules, the longest job, and snapshots. */
#include <string.h>

#include <fulmine/regs/hask.h>

#include "bench.h"
#include "options/hask/array.h"
#include "seeded.h"

#define ENTRY_BYTES (HASK_SLOTS * HASK_SLOT_BYTES)

#define OPERATION(opcode, size, d, a, rest)                                                        \
	((uint64_t)HASK_##opcode << 35 | (uint64_t)(size) << 33 | (uint64_t)(d) << 26 |            \
	 (a) << 20 | (rest))
#define IMMEDIATE (1 << 19)
#define NO_INDEX  63

static uint32_t start(struct bench *b, uint32_t job, uint32_t length)
{
	set(b, AT(HASK, LENGTH), length);
	set(b, AT(HASK, START), job);
	return finish(b, FULMINE_HASK_BASE);
}

static void put(struct bench *b, uint32_t snps, uint32_t entry, uint64_t first, uint64_t second)
{
	memcpy(b->l2, &first, HASK_SLOT_BYTES);
	memcpy(b->l2 + HASK_SLOT_BYTES, &second, HASK_SLOT_BYTES);
	set(b, AT(HASK, SNPS), snps);
	set(b, AT(HASK, ADDRESS), HASK_SCHEDULE + entry * ENTRY_BYTES);
	set(b, AT(HASK, SRC), L2);
	assert_int_equal(start(b, FULMINE_HASK_JOB_WRITE, ENTRY_BYTES), 0);
}

static uint64_t random_operation(struct seeded *seed)
{
	uint64_t word = 0;

	seeded_fill(seed, &word, HASK_SLOT_BYTES);
	switch (seeded_between(seed, 0, 7)) {
	case 0:
		return word;
	case 1:
		return OPERATION(LOOP, word >> 33 & 3, 0, word & 15, word >> 8 & 3);
	case 2:
		return OPERATION(MOV, word & 1, word >> 8 & 0x2a, 0, word >> 16 & 0x2b00);
	case 3:
		return word | 0xf00; /* the far end of a memory */
	default:
		return (word & ~OPERATION(NOP, 0, 32, 32, 32 << 8)) %
		       OPERATION(OPCODES, 0, 0, 0, 0);
	}
}

/* An entry that is refused is taken back, so that programs grow far beyond what chance allows. */
static void no_schedule_takes_the_array_outside_its_memories(void **state)
{
	struct bench *b = *state;
	struct seeded seed = {{3, 2, 1}};
	unsigned int outcomes[FULMINE_HASK_FAULT_ENDLESS + 1] = {0};

	seeded_fill(&seed, b->l1, sizeof(b->l1));
	for (int program = 0; program < 60; program++) {
		uint32_t snps = program % 2 ? 0x80110003 : 0xf0000000;

		set(b, AT(HASK, POWER), 0);
		set(b, AT(HASK, POWER), snps);
		set(b, AT(HASK, SNPS), snps);
		set(b, AT(HASK, ADDRESS), 0);
		set(b, AT(HASK, SRC), L1);
		assert_int_equal(start(b, FULMINE_HASK_JOB_WRITE, HASK_SCHEDULE), 0);
		put(b, snps, 12, OPERATION(HALT, 0, 0, 0, 0), 0);
		for (int change = 0; change < 300; change++) {
			uint32_t entry = seeded_between(&seed, 0, 11);
			uint32_t some = change % 4 ? snps : snps & (snps - 1);

			put(b, some, entry, random_operation(&seed),
			    change % 2 ? random_operation(&seed) : 0);

			uint32_t error = start(b, FULMINE_HASK_JOB_RUN, 1);
			uint32_t fault = get(b, AT(HASK, FAULT)) & FULMINE_HASK_FAULT_CODE_MASK;

			assert_int_equal(error, fault != 0 ? FULMINE_JOB_ERROR_CONFIG : 0);
			outcomes[fault]++;
			if (error != 0) {
				put(b, snps, entry, 0, 0);
			}
		}
	}
	for (size_t fault = 0; fault <= FULMINE_HASK_FAULT_ENDLESS; fault++) {
		assert_true(outcomes[fault] > 0);
	}
	assert_true(outcomes[FULMINE_HASK_FAULT_NONE] > 2000);
}

static void no_slice_leaves_data_memory_or_the_buffers(void **state)
{
	struct bench *b = *state;
	struct seeded seed = {{4, 5, 6}};
	unsigned int accepted = 0;

	set(b, AT(HASK, POWER), UINT32_MAX);
	put(b, UINT32_MAX, 0, OPERATION(HALT, 0, 0, 0, 0), 0);
	for (int i = 0; i < 4000; i++) {
		uint32_t place = AT(HASK, INPUT(0)) + 4 * seeded_between(&seed, 0, 15);
		uint32_t slice;

		seeded_fill(&seed, &slice, sizeof(slice));
		slice &= i % 8 ? ~0x1e0000u : ~0u;
		set(b, place, i % 3 ? slice : slice | 0xfe0);
		set(b, AT(HASK, SRC), L1 + seeded_between(&seed, 0, FULMINE_L1_SIZE));
		set(b, AT(HASK, DST), L2 + seeded_between(&seed, 0, FULMINE_L2_SIZE));
		if (start(b, FULMINE_HASK_JOB_RUN, seeded_between(&seed, 0, 257)) == 0) {
			accepted++;
		} else {
			set(b, place, 0);
		}
	}
	assert_in_range(accepted, 1000, 3900);
}

static void every_slot_may_be_busy_up_to_the_last_cycle_allowed(void **state)
{
	struct bench *b = *state;
	uint64_t add = OPERATION(ADD, 2, 0, 0, IMMEDIATE | 1);

	set(b, AT(HASK, POWER), UINT32_MAX);
	for (uint32_t entry = 0; entry < 64; entry++) {
		put(b, UINT32_MAX, entry, add, OPERATION(ST, 2, 0, NO_INDEX, 0));
	}
	put(b, UINT32_MAX, 64, add, OPERATION(LOOP, 0, 0, 0, 63));
	put(b, UINT32_MAX, 65, OPERATION(ST, 2, 0, NO_INDEX, 0), OPERATION(HALT, 0, 0, 0, 0));
	set(b, AT(HASK, OUTPUT(0)),
	    31u << FULMINE_HASK_OUTPUT_SNP_SHIFT | 4 << FULMINE_HASK_OUTPUT_BYTES_SHIFT);
	set(b, AT(HASK, DST), L1);
	assert_int_equal(start(b, FULMINE_HASK_JOB_RUN, 1), 0);
	assert_int_equal(get(b, AT(HASK, CYCLES)), HASK_MAX_CYCLES);
	assert_memory_equal(b->l1, &(uint32_t){65 * 63}, 4);

	put(b, 1, 65, 0, 0);
	put(b, 1, 66, 0, OPERATION(HALT, 0, 0, 0, 0));
	assert_int_equal(start(b, FULMINE_HASK_JOB_RUN, 1), FULMINE_JOB_ERROR_CONFIG);
	assert_int_equal(get(b, AT(HASK, FAULT)),
			 FULMINE_HASK_FAULT_ENDLESS | 65 << FULMINE_HASK_FAULT_ENTRY_SHIFT);
}

static void a_job_under_way_ends_after_a_snapshot_with_the_snapshots_program(void **state)
{
	struct bench *b = *state;
	size_t size = fulmine_chip_state_size(b->chip);
	void *snapshot = malloc(size);

	set(b, AT(HASK, POWER), 1);
	set(b, AT(HASK, OUTPUT(0)), 1 << FULMINE_HASK_OUTPUT_BYTES_SHIFT);
	set(b, AT(HASK, DST), L1);
	put(b, 1, 0, OPERATION(ADD, 0, 0, 0, IMMEDIATE | 3), 0);
	put(b, 1, 1, OPERATION(ST, 0, 0, NO_INDEX, 0), OPERATION(HALT, 0, 0, 0, 0));
	set(b, AT(HASK, LENGTH), 3);
	set(b, AT(HASK, START), FULMINE_HASK_JOB_RUN);
	fulmine_chip_save(b->chip, snapshot);

	put(b, 1, 0, OPERATION(MOV, 0, 0, 0, IMMEDIATE | 7), 0);
	assert_int_equal(start(b, FULMINE_HASK_JOB_RUN, 3), 0);
	assert_memory_equal(b->l1, "\7\7\7", 3);

	assert_true(fulmine_chip_load(b->chip, snapshot, size));
	fulmine_chip_resume(b->chip);
	assert_int_equal(finish(b, FULMINE_HASK_BASE), 0);
	assert_memory_equal(b->l1, "\3\6\11", 3);
	free(snapshot);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		BENCH_TEST(no_schedule_takes_the_array_outside_its_memories),
		BENCH_TEST(no_slice_leaves_data_memory_or_the_buffers),
		BENCH_TEST(every_slot_may_be_busy_up_to_the_last_cycle_allowed),
		BENCH_TEST(a_job_under_way_ends_after_a_snapshot_with_the_snapshots_program),
	};

	return cmocka_run_group_tests(tests, bench_enter_folder, bench_leave_folder);
}
