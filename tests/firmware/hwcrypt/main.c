/* SPDX-License-Identifier: Apache-2.0 */
/* Runs the operations in cases.h through the HAL, and prints each one's error, output and tag. */
#include <stdio.h>
#include <string.h>

#include <fulmine/hal/hwcrypt.h>
#include <fulmine/l1.h>

struct operation {
	uint32_t config;
	const char *key;
	const char *iv;
	const char *tag;
	const char *input;
	size_t length;
	size_t staging; /* 0: one job in L1, with no staging of the data */
	bool in_place;
};

static const struct operation operations[] = {
#include "cases.h"
};

static uint8_t l2[72 * 1024];

static void print_hex(const uint8_t *bytes, size_t length)
{
	putchar(' ');
	for (size_t i = 0; i < length; i++) {
		putchar("0123456789abcdef"[bytes[i] >> 4]);
		putchar("0123456789abcdef"[bytes[i] & 15]);
	}
}

static void run(const struct operation *operation, uint8_t *staging, uint8_t *l1)
{
	uint8_t tag[FULMINE_HAL_HWCRYPT_TAG_SIZE];
	/* Odd addresses, since buffers need no alignment. */
	uint8_t *in = (operation->staging ? l2 : l1) + 1;
	uint8_t *out = operation->in_place ? in : in + operation->length + 2;
	struct fulmine_hal_hwcrypt_op op = {
		.config = operation->config,
		.in = memcpy(in, operation->input, operation->length),
		.out = out,
		.length = operation->length,
		.tag = memcpy(tag, operation->tag, sizeof(tag)),
		.staging = staging,
		.staging_size = operation->staging ?: FULMINE_HAL_HWCRYPT_MIN_STAGING,
	};

	fulmine_hal_hwcrypt_key((const uint8_t *)operation->key, 32);
	fulmine_hal_hwcrypt_iv((const uint8_t *)operation->iv);
	printf("%d", fulmine_hal_hwcrypt_run(&op));
	print_hex(out, operation->length);
	print_hex(tag, sizeof(tag));
	putchar('\n');
}

int main(void)
{
	uint8_t *staging = fulmine_l1_alloc(8192);
	uint8_t *l1 = fulmine_l1_alloc(8192);

	for (size_t i = 0; i < sizeof(operations) / sizeof(*operations); i++) {
		run(&operations[i], staging, l1);
	}
	return 0;
}
