/* SPDX-License-Identifier: Apache-2.0 */
/* The engines as parts of a platform that has one memory at each end of its address space. */
#include <string.h>

#include <fulmine/part.h>
#include <fulmine/regs/entropy.h>
#include <fulmine/regs/hwcrypt.h>

#include "bench.h"

#define SIZE 0x20000u
#define LOW  0u
#define HIGH (0u - SIZE)

static struct {
	uint8_t memory[2][SIZE];
	struct fulmine_part_status status;
	unsigned int logs;
} platform;

static bool is_memory(void *context, uint32_t address, uint32_t length)
{
	(void)context;
	return (address < SIZE || address >= HIGH) && address % SIZE + length <= SIZE;
}

static uint8_t *at(uint32_t address, uint32_t length)
{
	assert_true(is_memory(NULL, address, length));
	return &platform.memory[address >= HIGH][address % SIZE];
}

static void read_memory(void *context, uint32_t address, void *data, uint32_t length)
{
	(void)context;
	memcpy(data, at(address, length), length);
}

static void write_memory(void *context, uint32_t address, const void *data, uint32_t length)
{
	(void)context;
	memcpy(at(address, length), data, length);
}

static void count_log(void *context, enum fulmine_log_level level, const char *message)
{
	(void)context;
	(void)level;
	(void)message;
	platform.logs++;
}

static struct fulmine_chip *make(const char *name)
{
	const struct fulmine_part_host host = {NULL, is_memory, read_memory, write_memory,
					       count_log};

	memset(&platform, 0, sizeof(platform));
	return fulmine_part_create(&host, name);
}

static void put(struct fulmine_chip *part, uint64_t ns, uint32_t offset, uint32_t value)
{
	fulmine_part_write(part, ns, offset, value, &platform.status);
}

/* ECB with the zero key. Returns the error code. */
static uint32_t encrypt(struct fulmine_chip *part, uint64_t ns, uint32_t src, uint32_t dst,
			uint32_t length)
{
	put(part, ns, FULMINE_JOB_ERROR, 0);
	put(part, ns, FULMINE_HWCRYPT_KEY(0), 0);
	put(part, ns, FULMINE_HWCRYPT_CONFIG, FULMINE_HWCRYPT_OP_ECB);
	put(part, ns, FULMINE_HWCRYPT_SRC, src);
	put(part, ns, FULMINE_HWCRYPT_DST, dst);
	put(part, ns, FULMINE_HWCRYPT_LENGTH, length);
	put(part, ns, FULMINE_HWCRYPT_START, 1);
	return fulmine_part_read(part, ns, FULMINE_JOB_ERROR, &platform.status);
}

static void a_job_ends_at_its_deadline_in_the_platforms_time(void **state)
{
	/* AES-128 of a zero block with the zero key. */
	static const uint8_t expected[] = {0x66, 0xe9, 0x4b, 0xd4, 0xef, 0x8a, 0x2c, 0x3b};
	struct fulmine_chip *part = make("hwcrypt");

	(void)state;
	put(part, SECOND, FULMINE_JOB_IRQ_ENABLE, FULMINE_JOB_IRQ_ENABLE_ONE);
	assert_int_equal(platform.status.deadline_ns, FULMINE_NEVER);
	assert_int_equal(encrypt(part, SECOND, LOW, 0u - 8192, 8192), FULMINE_JOB_ERROR_NONE);

	uint64_t deadline = platform.status.deadline_ns;

	/* The paper's 0.38 cycles a byte, at 85 MHz. */
	assert_in_range(deadline - SECOND, 35000, 38000);
	fulmine_part_advance(part, deadline - 100, &platform.status);
	assert_false(platform.status.irq);
	assert_int_equal(*at(0u - 16, 16), 0);
	fulmine_part_advance(part, deadline, &platform.status);
	assert_true(platform.status.irq);
	assert_memory_equal(at(0u - 16, 16), expected, sizeof(expected));
	assert_int_equal(platform.logs, 0);
	fulmine_chip_destroy(part);
}

static void a_wait_stalls_for_the_rest_of_the_job(void **state)
{
	struct fulmine_chip *part = make("hwcrypt");

	(void)state;
	encrypt(part, 0, LOW, HIGH, 8192);

	uint64_t deadline = platform.status.deadline_ns;

	put(part, 20000, FULMINE_JOB_WAIT, 1);
	assert_in_range(20000 + platform.status.stall_ns, deadline - 12, deadline);
	assert_int_equal(platform.status.deadline_ns, FULMINE_NEVER);
	assert_int_equal(*at(HIGH, 16), 0x66);
	fulmine_chip_destroy(part);
}

static void a_buffer_must_be_memory_and_no_larger_than_l1(void **state)
{
	struct fulmine_chip *part = make("hwcrypt");

	(void)state;
	assert_int_equal(encrypt(part, 0, L1, L1, 16), FULMINE_JOB_ERROR_ADDRESS);
	assert_int_equal(encrypt(part, 0, LOW, SIZE - 16, 32), FULMINE_JOB_ERROR_ADDRESS);
	assert_int_equal(encrypt(part, 0, 0u - 16, LOW, 32), FULMINE_JOB_ERROR_ADDRESS);
	assert_int_equal(encrypt(part, 0, LOW, LOW, 65536 + 16), FULMINE_JOB_ERROR_ADDRESS);
	assert_int_equal(platform.logs, 4);
	assert_int_equal(encrypt(part, 0, LOW, LOW, 65536), FULMINE_JOB_ERROR_NONE);
	fulmine_chip_destroy(part);
}

static void the_rest_of_the_chip_is_out_of_reach(void **state)
{
	struct fulmine_chip *part = make("hwce");
	uint32_t offset = AT(ENTROPY, DATA) - FULMINE_HWCE_BASE;

	(void)state;
	assert_int_equal(fulmine_part_read(part, 0, offset, &platform.status), 0);
	assert_int_equal(platform.logs, 1);
	fulmine_chip_destroy(part);
	assert_null(make("dma"));
	assert_int_equal(platform.logs, 1);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_job_ends_at_its_deadline_in_the_platforms_time),
		cmocka_unit_test(a_wait_stalls_for_the_rest_of_the_job),
		cmocka_unit_test(a_buffer_must_be_memory_and_no_larger_than_l1),
		cmocka_unit_test(the_rest_of_the_chip_is_out_of_reach),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
