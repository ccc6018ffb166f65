/* SPDX-License-Identifier: Apache-2.0 */
/* How the sponge takes its input. tests/core/ checks its values against a second version. */
#include <fulmine/kernels.h>

#include "seeded.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define AAD_BYTES  37
#define TEXT_BYTES 83
#define TAG_BYTES  16

static const uint8_t key[16] = "a key for a test";
static const uint8_t iv[16] = "number used once";

static size_t next_piece(struct seeded *seed, size_t left)
{
	return seeded_between(seed, 0, left < 20 ? (unsigned)left : 20);
}

static void decrypting_in_pieces_in_place_undoes_the_whole(void **state)
{
	struct seeded seed = {{1}};

	(void)state;
	for (unsigned trial = 0; trial < 64; trial++) {
		const unsigned rate = 1u << trial % 8;
		uint8_t aad[AAD_BYTES], plain[TEXT_BYTES], text[TEXT_BYTES];
		uint8_t tags[2][TAG_BYTES];
		struct fulmine_sponge sponge;

		seeded_fill(&seed, aad, sizeof(aad));
		seeded_fill(&seed, plain, sizeof(plain));
		fulmine_sponge_init(&sponge, key, iv, rate, 6);
		fulmine_sponge_absorb(&sponge, aad, sizeof(aad));
		fulmine_sponge_crypt(&sponge, false, true, plain, text, sizeof(text));
		fulmine_sponge_tag(&sponge, tags[0]);
		assert_memory_not_equal(text, plain, sizeof(text));

		fulmine_sponge_init(&sponge, key, iv, rate, 6);
		for (size_t at = 0, piece; at < sizeof(aad); at += piece) {
			piece = next_piece(&seed, sizeof(aad) - at);
			fulmine_sponge_absorb(&sponge, aad + at, piece);
			fulmine_sponge_crypt(&sponge, true, true, text, text, 0);
		}
		for (size_t at = 0, piece; at < sizeof(text); at += piece) {
			piece = next_piece(&seed, sizeof(text) - at);
			fulmine_sponge_crypt(&sponge, true, true, text + at, text + at, piece);
			fulmine_sponge_absorb(&sponge, aad, 0);
			fulmine_sponge_tag(&sponge, tags[1]);
		}
		assert_memory_equal(text, plain, sizeof(text));
		assert_memory_equal(tags[0], tags[1], TAG_BYTES);
	}
}

/* Zero bytes leave the state as it is, so only padding and framing can tell these apart. */
static void runs_of_zeros_in_any_segments_have_distinct_tags(void **state)
{
	static const size_t runs[][3] = {
		{0, 0, 0}, {1, 0, 0},  {2, 0, 0},  {0, 1, 0},  {0, 2, 0},  {1, 1, 0},   {0, 1, 1},
		{1, 1, 1}, {15, 0, 0}, {16, 0, 0}, {17, 0, 0}, {0, 16, 0}, {16, 16, 0}, {0, 16, 16},
	};
	enum {
		RUNS = sizeof(runs) / sizeof(runs[0])
	};
	const uint8_t zeros[17] = {0};
	uint8_t tags[RUNS][TAG_BYTES];
	uint8_t plain[sizeof(zeros)];

	(void)state;
	for (unsigned rate = 1; rate <= 128; rate *= 2) {
		for (unsigned i = 0; i < RUNS; i++) {
			struct fulmine_sponge sponge;

			fulmine_sponge_init(&sponge, key, iv, rate, 20);
			fulmine_sponge_absorb(&sponge, zeros, runs[i][0]);
			fulmine_sponge_crypt(&sponge, true, true, zeros, plain, runs[i][1]);
			fulmine_sponge_absorb(&sponge, zeros, runs[i][2]);
			fulmine_sponge_tag(&sponge, tags[i]);
			for (unsigned j = 0; j < i; j++) {
				assert_memory_not_equal(tags[i], tags[j], TAG_BYTES);
			}
		}
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(decrypting_in_pieces_in_place_undoes_the_whole),
		cmocka_unit_test(runs_of_zeros_in_any_segments_have_distinct_tags),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
