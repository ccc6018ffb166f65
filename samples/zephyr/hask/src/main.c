/* SPDX-License-Identifier: Apache-2.0 */

/* Teaches HASK a cipher that it does not come with, and uses two algorithms that it does. */

#include <zephyr/kernel.h>

#include <fulmine/drivers/hash.h>
#include <fulmine/drivers/hask.h>

#include "speck.h"

static const struct device *const hask = DEVICE_DT_GET(DT_NODELABEL(hask));

static void print(const char *title, const uint8_t *bytes, size_t length)
{
	char hex[41];

	bin2hex(bytes, length, hex, sizeof(hex));
	printk("%s: %s\n", title, hex);
}

static int own_program(void)
{
	/* The designers' test vector, low word first. */
	static const uint32_t key[] = {0x03020100, 0x0b0a0908, 0x13121110, 0x1b1a1918};
	uint32_t block[] = {0x7475432d, 0x3b726574};
	const struct fulmine_hask_job job = {
		.program = &speck,
		.parameters =
			&(struct fulmine_hask_segment){speck.snps, SPECK_KEY, sizeof(key), key},
		.parameter_count = 1,
		.in = block,
		.out = block,
		.blocks = 1,
	};
	struct fulmine_hask_cost cost;
	int error = fulmine_hask_run(hask, &job, &cost);

	if (error == 0) {
		printk("Speck: %08x %08x, in %u cycles and %u pJ\n", block[1], block[0],
		       cost.cycles, (cost.dynamic_fj + cost.leakage_fj) / 1000);
	}
	return error;
}

static int blowfish(void)
{
	static const uint8_t key[8];
	uint8_t block[8] = {0};
	int error = fulmine_hask_ecb(hask, FULMINE_HASK_BLOWFISH, key, sizeof(key), true, block,
				     block, sizeof(block));

	if (error == 0) {
		print("Blowfish", block, sizeof(block));
	}
	return error;
}

static int sha1(void)
{
	uint8_t digest[20];
	struct hash_ctx ctx = {.flags = CAP_SYNC_OPS | CAP_SEPARATE_IO_BUFS};
	struct hash_pkt pkt = {.in_buf = (uint8_t *)"abc", .in_len = 3, .out_buf = digest};
	int error = fulmine_hash_begin_session(hask, &ctx, FULMINE_HASH_SHA1);

	if (error == 0) {
		error = hash_compute(&ctx, &pkt);
		hash_free_session(hask, &ctx);
	}
	if (error == 0) {
		print("SHA-1", digest, sizeof(digest));
	}
	return error;
}

int main(void)
{
	int error = own_program();

	if (error == 0) {
		error = blowfish();
	}
	if (error == 0) {
		error = sha1();
	}
	if (error != 0) {
		printk("HASK failed: %d\n", error);
	}
	return error != 0;
}
