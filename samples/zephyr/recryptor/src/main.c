/* SPDX-License-Identifier: Apache-2.0 */

/* Computes in Recryptor's bank: commands of our own, a binary field, and SHA-3. */

#include <zephyr/kernel.h>

#include <fulmine/drivers/hash.h>
#include <fulmine/drivers/recryptor.h>

static const struct device *const recryptor = DEVICE_DT_GET(DT_NODELABEL(recryptor));

/* One command compares 512 bits. */
static int compare_rows(void)
{
	static const struct fulmine_recryptor_command difference =
		FULMINE_RECRYPTOR_DO_COMPUTE(FULMINE_RECRYPTOR_ALL_BANKS, 2, 0, XOR, 1, NONE);
	int bits = 0;

	for (uint32_t slice = 0; slice < FULMINE_RECRYPTOR_SLICES; slice++) {
		FULMINE_RECRYPTOR_ROW(0)[slice] = slice;
		FULMINE_RECRYPTOR_ROW(1)[slice] = slice + 1;
	}

	int error = fulmine_recryptor_run(recryptor, &difference, 1);

	if (error == 0) {
		for (uint32_t slice = 0; slice < FULMINE_RECRYPTOR_SLICES; slice++) {
			bits += POPCOUNT(FULMINE_RECRYPTOR_ROW(2)[slice]);
		}
		printk("The rows differ in %d bits\n", bits);
	}
	return error;
}

/* The field's polynomial is z^233 + z^74 + 1. */
static int reduce(void)
{
	uint32_t x[FULMINE_RECRYPTOR_WORDS(233)] = {[200 / 32] = BIT(200 % 32)};
	uint32_t y[FULMINE_RECRYPTOR_WORDS(233)] = {[40 / 32] = BIT(40 % 32)};
	int error = fulmine_recryptor_multiply(recryptor, 233, x, x, y);
	const char *sign = "=";

	if (error == 0) {
		printk("In GF(2^233), z^200 z^40");
		for (int bit = 232; bit >= 0; bit--) {
			if (x[bit / 32] & BIT(bit % 32)) {
				printk(" %s z^%d", sign, bit);
				sign = "+";
			}
		}
		printk("\n");
	}
	return error;
}

static int hash(void)
{
	uint8_t text[] = {'a', 'b', 'c'};
	uint8_t digest[32];
	char hex[2 * sizeof(digest) + 1];
	struct hash_ctx ctx = {.flags = CAP_SYNC_OPS | CAP_SEPARATE_IO_BUFS};
	struct hash_pkt pkt = {.in_buf = text, .in_len = sizeof(text), .out_buf = digest};
	int error = fulmine_hash_begin_session(recryptor, &ctx, FULMINE_HASH_SHA3_256);

	if (error != 0) {
		return error;
	}
	error = hash_compute(&ctx, &pkt);
	hash_free_session(recryptor, &ctx);
	if (error == 0) {
		bin2hex(digest, sizeof(digest), hex, sizeof(hex));
		printk("SHA3-256 of abc: %s\n", hex);
	}
	return error;
}

int main(void)
{
	int error = compare_rows() ?: reduce() ?: hash();

	if (error != 0) {
		printk("Recryptor failed: %d\n", error);
	}
	return error != 0;
}
