/* SPDX-License-Identifier: Apache-2.0 */
/* Double-buffered tiles: DMA in, uneven work on four harts, XTS, DMA out. Prints a checksum. */
#include <stdio.h>

#include <fulmine/hal/hwcrypt.h>
#include <fulmine/l1.h>
#include <fulmine/port/cluster.h>
#include <fulmine/region.h>

#define TILES 8
#define WORDS 1024

typedef uint32_t tile[WORDS];

static tile data[TILES];
static uint32_t sums[FULMINE_CLUSTER_HARTS];

/* Each hart takes another time, and the longest outlasts a short quantum many times. */
static void mix(void *argument, unsigned int hart, unsigned int harts)
{
	uint32_t *words = argument;
	uint32_t sum = 0;

	for (unsigned int pass = 0; pass < 10 * (hart + 1); pass++) {
		for (unsigned int i = hart; i < WORDS; i += harts) {
			words[i] = words[i] * 1664525u + i + pass;
			sum += words[i];
		}
	}
	sums[hart] = sum;
	fulmine_cluster_barrier();
	for (unsigned int i = hart; i < WORDS; i += harts) {
		words[i] ^= sums[(hart + 1) % harts];
	}
}

int main(void)
{
	tile *l1 = fulmine_l1_alloc(2 * sizeof(tile));
	uint32_t checksum = 0;

	fulmine_hal_hwcrypt_key((const uint8_t *)"a data key here,and a tweak key.", 32);
	FULMINE_REGION("tiles") {
		fulmine_copy next = fulmine_copy_in(l1[0], data[0], sizeof(tile));

		for (unsigned int i = 0; i < TILES; i++) {
			uint32_t *words = l1[i % 2];

			fulmine_copy_wait(next);
			if (i + 1 < TILES) {
				next = fulmine_copy_in(l1[(i + 1) % 2], data[i + 1], sizeof(tile));
			}
			fulmine_cluster_run(mix, words, FULMINE_CLUSTER_HARTS);
			fulmine_hal_hwcrypt_start(FULMINE_HWCRYPT_OP_XTS, words, words,
						  sizeof(tile));
			fulmine_hal_job_finish(FULMINE_HWCRYPT_BASE);
			fulmine_copy_wait(fulmine_copy_out(data[i], words, sizeof(tile)));
		}
	}
	for (unsigned int i = 0; i < TILES * WORDS; i++) {
		checksum = checksum * 31 + data[i / WORDS][i % WORDS];
	}
	printf("checksum %08x\n", (unsigned int)checksum);
	return 0;
}
