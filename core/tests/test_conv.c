/* SPDX-License-Identifier: Apache-2.0 */
/* Every vector path of the convolution against the portable one, which tests/core/ checks. */
#include "kernels/conv_path.h"
#include "seeded.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define MAX_TAPS (FULMINE_CONV_MAX_SIZE * FULMINE_CONV_MAX_SIZE)

static unsigned portable_rank(void)
{
	unsigned rank = 0;

	while (fulmine_conv_path(rank) != &fulmine_conv_portable) {
		rank++;
	}
	return rank;
}

/* Uniform words, small ones, or extremes, which make the largest sums. */
static void fill_words(struct seeded *seed, uint8_t *bytes, size_t length)
{
	static const uint16_t extremes[] = {0x8000, 0x7fff, 0xffff, 0x0000, 0x8080, 0x8888};
	const unsigned style = seeded_between(seed, 0, 3);
	const unsigned shift = seeded_between(seed, 0, 15);
	const uint16_t constant = extremes[seeded_between(seed, 0, 5)];

	for (size_t i = 0; i + 1 < length; i += 2) {
		const uint16_t any = (uint16_t)seeded_between(seed, 0, UINT16_MAX);
		const uint16_t words[] = {any, (uint16_t)((int16_t)any >> shift), extremes[any % 2],
					  constant};

		memcpy(bytes + i, &words[style], 2);
	}
}

static struct fulmine_conv_pass random_pass(struct seeded *seed)
{
	struct fulmine_conv_pass pass = {0};

	pass.width = seeded_between(seed, 1, 100);
	pass.height = seeded_between(seed, 1, 9);
	pass.size = 3 + 2 * seeded_between(seed, 0, 1);
	pass.weight_bits = 4u << seeded_between(seed, 0, 2);
	pass.x_stride = 2 * (pass.width + pass.size - 1 + seeded_between(seed, 0, 3));
	pass.y_stride = 2 * (pass.width + seeded_between(seed, 0, 3));
	pass.y_constant = (uint16_t)seeded_between(seed, 0, UINT16_MAX);
	pass.qf = seeded_between(seed, 0, seeded_between(seed, 0, 1) ? 24 : FULMINE_CONV_MAX_QF);
	pass.is_unsigned = seeded_between(seed, 0, 1);
	pass.flip = seeded_between(seed, 0, 1);
	return pass;
}

static size_t x_bytes(const struct fulmine_conv_pass *pass)
{
	return (pass->height + pass->size - 2) * pass->x_stride +
	       2 * (pass->width + pass->size - 1);
}

static size_t y_bytes(const struct fulmine_conv_pass *pass)
{
	return (pass->height - 1) * pass->y_stride + 2 * pass->width;
}

/* Runs the pass from the same `memory`, which holds its outputs, on both paths. */
static void assert_equals_portable(unsigned rank, const struct fulmine_conv_pass *pass,
				   uint8_t *memory, size_t length)
{
	uint8_t *before = memcpy(malloc(length), memory, length);
	uint8_t *expected = malloc(length);

	fulmine_conv_from(portable_rank(), pass);
	memcpy(expected, memory, length);
	memcpy(memory, before, length);
	fulmine_conv_from(rank, pass);
	assert_memory_equal(memory, expected, length);
	free(before);
	free(expected);
}

static void every_mode_equals_portable(void **state)
{
	struct seeded seed = {{1}};

	for (unsigned trial = 0; trial < 3000; trial++) {
		struct fulmine_conv_pass pass = random_pass(&seed);
		const size_t map = y_bytes(&pass);
		const unsigned lanes = 16 / pass.weight_bits;
		uint8_t weights[2 * MAX_TAPS];
		uint8_t *x = malloc(x_bytes(&pass));
		uint8_t *y_in = malloc(map);
		uint8_t *y_out = seeded_alloc(&seed, lanes * map);

		fill_words(&seed, weights, sizeof(weights));
		fill_words(&seed, x, x_bytes(&pass));
		fill_words(&seed, y_in, map);
		pass.x = x;
		pass.weights = weights;
		for (unsigned lane = 0; lane < lanes; lane++) {
			const void *sources[] = {NULL, y_in, y_out + lane * map};

			pass.y_in[lane] = sources[seeded_between(&seed, 0, 2)];
			pass.y_out[lane] = y_out + lane * map;
		}
		assert_equals_portable(*(unsigned *)*state, &pass, y_out, lanes * map);
		free(x);
		free(y_in);
		free(y_out);
	}
}

/* Around the gain at which a sum leaves 32 bits, and the vector paths split the weights. */
static void sums_at_the_edge_of_32_bits_equal_portable(void **state)
{
	static const uint16_t pixels[] = {0x8000, 0x7fff, 0xffff, 0x0000};
	struct seeded seed = {{2}};
	uint16_t x[3 * 34], y[32];

	for (unsigned trial = 0; trial < 8000; trial++) {
		const bool is_unsigned = trial % 2;
		const int sign = seeded_between(&seed, 0, 1) ? 1 : -1;
		const int gain =
			(is_unsigned ? 32768 : 65536) + 3 - (int)seeded_between(&seed, 0, 8);
		const int16_t third = (int16_t)(sign * (gain / 3));
		const int16_t weights[9] = {third, third, third, (int16_t)(sign * (gain % 3))};
		const uint16_t pixel = pixels[seeded_between(&seed, 0, 3)];
		const struct fulmine_conv_pass pass = {
			.width = 32,
			.height = 1,
			.x = x,
			.x_stride = sizeof(x) / 3,
			.weights = weights,
			.size = 3,
			.weight_bits = 16,
			.y_out = {y},
			.y_constant = pixels[seeded_between(&seed, 0, 3)],
			.qf = trial % 4 < 2 ? 0 : seeded_between(&seed, 15, 33),
			.is_unsigned = is_unsigned,
		};

		for (size_t i = 0; i < sizeof(x) / sizeof(x[0]); i++) {
			x[i] = pixel;
		}
		memset(y, 0, sizeof(y));
		assert_equals_portable(*(unsigned *)*state, &pass, (uint8_t *)y, sizeof(y));
	}
}

/* Firmware chooses the addresses, and must get the same result on every host. */
static void overlapping_and_misaligned_buffers_equal_portable(void **state)
{
	struct seeded seed = {{3}};
	uint8_t memory[6000];

	for (unsigned trial = 0; trial < 1500; trial++) {
		struct fulmine_conv_pass pass = random_pass(&seed);

		pass.x_stride = seeded_between(&seed, 0, pass.x_stride);
		pass.y_stride = seeded_between(&seed, 0, pass.y_stride);
		pass.qf = 4 + pass.weight_bits;
		seeded_fill(&seed, memory, sizeof(memory));

		const unsigned y_room = sizeof(memory) - y_bytes(&pass);

		pass.x = memory + seeded_between(&seed, 0, sizeof(memory) - x_bytes(&pass));
		pass.weights = memory + seeded_between(&seed, 0, sizeof(memory) - 2 * MAX_TAPS);
		for (unsigned lane = 0; lane < FULMINE_CONV_MAX_MAPS; lane++) {
			pass.y_out[lane] = memory + seeded_between(&seed, 0, y_room);
			pass.y_in[lane] = trial % 2 ? pass.y_out[lane]
						    : memory + seeded_between(&seed, 0, y_room);
		}
		assert_equals_portable(*(unsigned *)*state, &pass, memory, sizeof(memory));
	}
}

static void strides_constant_and_skipped_lanes_give_known_pixels(void **state)
{
	const int16_t x[4][4] = {{1, 2, 3, 99}, {4, 5, 6, 99}, {7, 8, 9, 99}, {10, 11, 12, 99}};
	/* Lane 1 is -2 at the top left and 1 at the bottom right. */
	const uint16_t weights[9] = {[0] = 0xfe07, [8] = 0x0107};
	const int16_t expected[2][2] = {{100 - 2 * 1 + 9, -1}, {100 - 2 * 4 + 12, -1}};
	int16_t y[2][2] = {{-1, -1}, {-1, -1}};
	const struct fulmine_conv_pass pass = {
		.width = 1,
		.height = 2,
		.x = x,
		.x_stride = sizeof(x[0]),
		.weights = weights,
		.size = 3,
		.weight_bits = 8,
		.y_out = {NULL, y},
		.y_stride = sizeof(y[0]),
		.y_constant = 100,
	};

	fulmine_conv_from(*(unsigned *)*state, &pass);
	assert_memory_equal(y, expected, sizeof(y));
}

int main(void)
{
	unsigned rank = portable_rank();
	const struct CMUnitTest portable_tests[] = {
		cmocka_unit_test_prestate(strides_constant_and_skipped_lanes_give_known_pixels,
					  &rank),
	};
	const struct CMUnitTest vector_tests[] = {
		cmocka_unit_test_prestate(every_mode_equals_portable, &rank),
		cmocka_unit_test_prestate(sums_at_the_edge_of_32_bits_equal_portable, &rank),
		cmocka_unit_test_prestate(overlapping_and_misaligned_buffers_equal_portable, &rank),
	};
	int failures = cmocka_run_group_tests(portable_tests, NULL, NULL);

	for (rank = 0; rank < portable_rank(); rank++) {
		print_message("Path: %s\n", fulmine_conv_path(rank)->name);
		failures += cmocka_run_group_tests(vector_tests, NULL, NULL);
	}
	return failures;
}
