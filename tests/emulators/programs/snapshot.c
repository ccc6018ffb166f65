/* SPDX-License-Identifier: Apache-2.0 */
/* At 0.1 s HWCRYPT has a full queue and the workers are in a task. The test saves soon after. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include <fulmine/hal/board.h>
#include <fulmine/hal/hwcrypt.h>
#include <fulmine/l1.h>
#include <fulmine/port/cluster.h>
#include <fulmine/port/store.h>

#include "clint.h"

#define JOBS      4
#define JOB_BYTES 8192

static uint32_t sums[FULMINE_CLUSTER_HARTS];
static uint64_t first_stream;
static uint32_t pending_at_restore;

static uint32_t pending(void)
{
	return fulmine_hal_read(FULMINE_HWCRYPT_BASE + FULMINE_JOB_STATUS) &
	       FULMINE_JOB_STATUS_PENDING_MASK;
}

static void task(void *argument, unsigned int hart, unsigned int harts)
{
	(void)argument;
	(void)harts;
	if (hart == 0) {
		/* This hangs if the restore loses the core's timer or the CLINT's. */
		while (pending() > 0) {
			sleep_until_ms(now_ms() + 1);
			if (pending_at_restore == 0 && fulmine_hal_stream() != first_stream) {
				pending_at_restore = pending();
			}
		}
		return;
	}

	uint32_t sum = hart;

	for (uint32_t i = 0; i < 500000; i++) {
		sum = sum * 33 + i;
	}
	sums[hart] = sum;
}

int main(void)
{
	static const uint8_t zeros[16];
	uint8_t *buffer = fulmine_l1_alloc(JOB_BYTES);
	char kept[8];

	/* Only after a reset does mtime differ from the emulator's clock. */
	if (fulmine_hal_reset_cause() == FULMINE_SOC_CAUSE_POWER_ON) {
		sleep_until_ms(50);
		fulmine_hal_reset();
	}
	first_stream = fulmine_hal_stream();
	fulmine_store_fram_write(0, "in FRAM", 8);
	fulmine_store_flash_write(FULMINE_PARTITION_STORAGE_OFFSET, "in flash", 9);
	memset(buffer, 0, JOB_BYTES);
	fulmine_hal_hwcrypt_key(zeros, sizeof(zeros));
	fulmine_hal_hwcrypt_iv(zeros);
	printf("started\n");

	sleep_until_ms(50);
	for (int job = 0; job < JOBS; job++) {
		fulmine_hal_hwcrypt_start(FULMINE_HWCRYPT_OP_SPONGE |
						  FULMINE_HAL_HWCRYPT_SPONGE(0, 20) |
						  (job > 0 ? FULMINE_HWCRYPT_CONFIG_RESUME : 0),
					  buffer, buffer, JOB_BYTES);
	}
	fulmine_cluster_run(task, NULL, FULMINE_CLUSTER_HARTS);

	fulmine_store_fram_read(0, kept, sizeof(kept));
	printf("%s, %s\n", kept, fulmine_store_flash(FULMINE_PARTITION_STORAGE_OFFSET));
	printf("sums %" PRIx32 " %" PRIx32 " %" PRIx32 "\ntail ", sums[1], sums[2], sums[3]);
	for (int i = JOB_BYTES - 16; i < JOB_BYTES; i++) {
		printf("%02x", buffer[i]);
	}
	printf("\nrestored in mid-job: %s\n", pending_at_restore ? "yes" : "no");
	return 0;
}
