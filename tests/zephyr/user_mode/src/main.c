/* SPDX-License-Identifier: Apache-2.0 */

/* A user thread reaches the chip through system calls, and in no other way. */

#include <zephyr/drivers/eeprom.h>
#include <zephyr/drivers/flash.h>
#include <zephyr/storage/flash_map.h>
#include <zephyr/ztest.h>

#include <fulmine/drivers/cluster.h>
#include <fulmine/regs/key_store.h>
#include <fulmine/regs/map.h>

static const struct device *const fram = DEVICE_DT_GET_ONE(fulmine_fram);
static const struct device *const flash = FIXED_PARTITION_DEVICE(storage_partition);

static K_THREAD_STACK_DEFINE(stack, 1024);
static struct k_thread victim;
static unsigned int faults;

void k_sys_fatal_error_handler(unsigned int reason, const struct arch_esf *esf)
{
	if (k_current_get() != &victim) {
		k_fatal_halt(reason);
	}
	faults++;
}

static bool ends_in_a_fault(k_thread_entry_t entry, uintptr_t argument, uint32_t options)
{
	faults = 0;
	k_thread_create(&victim, stack, K_THREAD_STACK_SIZEOF(stack), entry, (void *)argument, NULL,
			NULL, 0, options, K_NO_WAIT);
	zassert_ok(k_thread_join(&victim, K_SECONDS(10)));
	return faults == 1;
}

static void load(void *address, void *unused1, void *unused2)
{
	(void)*(volatile uint32_t *)address;
}

static __noinline int descend(int depth)
{
	volatile uint8_t frame[32] = {depth};

	return depth > 0 ? descend(depth - 1) + frame[0] : 0;
}

static void recurse(void *depth, void *unused1, void *unused2)
{
	descend((int)depth);
}

static void *grant_devices(void)
{
	k_object_access_all_grant(fram);
	k_object_access_all_grant(flash);
	return NULL;
}

ZTEST_SUITE(user_mode, NULL, grant_devices, NULL, NULL, NULL);

ZTEST_USER(user_mode, test_the_memories_serve_a_user_thread)
{
	const off_t offset = FIXED_PARTITION_OFFSET(storage_partition);
	char text[8];

	zassert_true(k_is_user_context());
	zassert_ok(eeprom_write(fram, 64, "in FRAM", sizeof(text)));
	zassert_ok(eeprom_read(fram, 64, text, sizeof(text)));
	zassert_str_equal(text, "in FRAM");
	zassert_ok(flash_erase(flash, offset, 4096));
	zassert_ok(flash_write(flash, offset, "in NOR.", sizeof(text)));
	zassert_ok(flash_read(flash, offset, text, sizeof(text)));
	zassert_str_equal(text, "in NOR.");
}

ZTEST(user_mode, test_keys_and_memories_are_the_kernels)
{
	const uintptr_t addresses[] = {
		FULMINE_KEY_STORE_BASE + FULMINE_KEY_STORE_INFO,
		FULMINE_L1_BASE,
		FULMINE_FLASH_BASE + FIXED_PARTITION_OFFSET(settings_partition),
		(uintptr_t)&faults,
	};

	ARRAY_FOR_EACH(addresses, i)
	{
		zassert_false(ends_in_a_fault(load, addresses[i], 0));
		zassert_true(ends_in_a_fault(load, addresses[i], K_USER), "%lx", addresses[i]);
	}
}

ZTEST(user_mode, test_an_overflow_ends_only_its_thread)
{
	zassert_false(ends_in_a_fault(recurse, 4, K_USER));
	zassert_true(ends_in_a_fault(recurse, 100, K_USER));
	zassert_true(ends_in_a_fault(recurse, 100, 0));
}

static void sign(void *marks, unsigned int hart, unsigned int harts)
{
	((uint8_t *)marks)[hart] = 1;
}

ZTEST(user_mode, test_the_kernel_still_forks)
{
	uint8_t marks[FULMINE_CLUSTER_HARTS] = {0};

	fulmine_cluster_run(sign, marks, FULMINE_CLUSTER_HARTS);
	zassert_mem_equal(marks, "\1\1\1\1", sizeof(marks));
}
