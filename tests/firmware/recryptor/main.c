/* SPDX-License-Identifier: Apache-2.0 */
/*
 * Runs the cases in cases.h through the HAL, and prints each one's error, the bank's cycles and
 * the output.
 */
#include <stdio.h>
#include <string.h>

#include <fulmine/aes_engine.h>
#include <fulmine/hal/recryptor.h>
#include <fulmine/hash_engine.h>

#define MAX_WORDS FULMINE_RECRYPTOR_WORDS(409)

/* An operation works on the buffer in place. */
static union {
	uint8_t bytes[16384];
	uint32_t words[4096];
	uint64_t lanes[25];
} buffer;

/* The input is the key, then the text, which moves `argument` bytes off alignment. */
static int aes(bool encrypt, uint32_t argument, size_t length)
{
	uint8_t *key = memmove(buffer.bytes + argument, buffer.bytes, length);
	int error = fulmine_aes_recryptor.load(key, 16)
			    ?: fulmine_aes_recryptor.ecb(NULL, encrypt, key + 16, key + 16,
							 length - 16);

	memmove(buffer.bytes, key + 16, length - 16);
	return error;
}

static int encrypt(uint32_t argument, size_t length)
{
	return aes(true, argument, length);
}

static int decrypt(uint32_t argument, size_t length)
{
	return aes(false, argument, length);
}

static int multiply(uint32_t degree, size_t length)
{
	return fulmine_hal_recryptor_multiply(degree, buffer.words, buffer.words,
					      buffer.words + length / 8);
}

/* Gives y^2 + xy + x^3 + ax^2, which is 1 on a Koblitz curve. Only K-163 has an a of 1. */
static int curve(uint32_t degree, size_t length)
{
	uint32_t *x = buffer.words, *y = x + length / 8;
	uint32_t yy[MAX_WORDS], xy[MAX_WORDS], xx[MAX_WORDS];
	int error = fulmine_hal_recryptor_multiply(degree, yy, y, y)
			    ?: fulmine_hal_recryptor_multiply(degree, xy, x, y)
			    ?: fulmine_hal_recryptor_multiply(degree, xx, x, x)
			    ?: fulmine_hal_recryptor_multiply(degree, x, xx, x);

	for (size_t i = 0; i < length / 8 && error == 0; i++) {
		x[i] ^= yy[i] ^ xy[i] ^ (degree == 163 ? xx[i] : 0);
	}
	return error;
}

static int permute(uint32_t argument, size_t length)
{
	(void)argument;
	(void)length;
	return fulmine_hal_recryptor_keccak(buffer.lanes);
}

/* The message comes in two pieces, so that later blocks are off alignment if the first is odd. */
static int sha3(uint32_t bits, size_t length)
{
	struct fulmine_hash hash;
	size_t first = length / 3;

	fulmine_hash_start(&hash, bits == 224   ? &fulmine_recryptor_sha3_224
				  : bits == 256 ? &fulmine_recryptor_sha3_256
				  : bits == 384 ? &fulmine_recryptor_sha3_384
						: &fulmine_recryptor_sha3_512);
	memmove(buffer.bytes + first + length % 4, buffer.bytes + first, length - first);
	return fulmine_hash_update(&hash, buffer.bytes, first)
		       ?: fulmine_hash_update(&hash, buffer.bytes + first + length % 4, length - first)
		       ?: fulmine_hash_finish(&hash, buffer.bytes);
}

/* The input is commands. The output is the first slice of each row, all of which start as 1. */
static int run(uint32_t on, size_t length)
{
	for (size_t row = 0; row < 4; row++) {
		FULMINE_RECRYPTOR_ROW(row)[0] = 1;
	}
	fulmine_hal_recryptor_power(on);

	int error = fulmine_hal_recryptor_run((struct fulmine_recryptor_command *)buffer.words,
					      length / sizeof(struct fulmine_recryptor_command));

	for (size_t row = 0; row < 4; row++) {
		buffer.bytes[row] = FULMINE_RECRYPTOR_ROW(row)[0];
	}
	return error;
}

/* Loads a key of `length` bytes, and encrypts `argument` bytes once it is unloaded. */
static int encrypt_unloaded(uint32_t argument, size_t length)
{
	int error = fulmine_aes_recryptor.load(buffer.bytes, length);

	fulmine_aes_recryptor.unload();
	return error ?: fulmine_aes_recryptor.ecb(NULL, true, buffer.bytes, buffer.bytes, argument);
}

static const struct {
	int (*operation)(uint32_t argument, size_t length);
	uint32_t argument;
	bool state_machines;
	const char *input;
	size_t length;
	size_t output_length;
} cases[] = {
#include "cases.h"
};

int main(void)
{
	for (size_t i = 0; i < sizeof(cases) / sizeof(*cases); i++) {
		/* Leftovers in the bank must not matter. */
		memset((void *)FULMINE_CRYPTO_SRAM_BASE, 0xa5 + i, FULMINE_CRYPTO_SRAM_SIZE);
		memcpy(buffer.bytes, cases[i].input, cases[i].length);
		fulmine_hal_recryptor_use_state_machines(cases[i].state_machines);
		fulmine_hal_recryptor_power(true);

		uint32_t before = fulmine_hal_recryptor_cycles();
		int error = cases[i].operation(cases[i].argument, cases[i].length);

		printf("%d %lu x", error, (unsigned long)(fulmine_hal_recryptor_cycles() - before));
		for (size_t at = 0; at < cases[i].output_length; at++) {
			printf("%02x", buffer.bytes[at]);
		}
		putchar('\n');
	}
	return 0;
}
