/* SPDX-License-Identifier: Apache-2.0 */
#include "facv.h"

bool facv_is(const struct facv *facv, uint32_t coupling)
{
	return (facv->power & FULMINE_FACV_POWER_ON) &&
	       FIELD(facv->power, FULMINE_FACV_POWER_COUPLING) == coupling;
}

uint32_t facv_key_words(const struct facv *facv)
{
	return 4 + 2 * FIELD(facv->power, FULMINE_FACV_POWER_KEY);
}

bool facv_fail(struct device *device, uint32_t error, const char *reason)
{
	struct facv *facv = device->state;

	if (facv->error == FULMINE_JOB_ERROR_NONE) {
		facv->error = error;
	}
	guest_error(device, "%s", reason);
	return false;
}

bool facv_has_key(struct device *device)
{
	const struct facv *facv = device->state;

	return facv->cipher.rounds > 0 ||
	       facv_fail(device, FULMINE_JOB_ERROR_KEY, "no whole key has been sent");
}

void facv_take_key_word(struct facv *facv, uint32_t index, uint32_t word)
{
	facv->key[index] = word;
	facv->cipher.rounds = 0;
	if (index + 1 == facv_key_words(facv)) {
		facv->free_at += facv_cipher_expand(&facv->cipher, facv->key, index + 1);
	}
}

void facv_run_block(struct facv *facv, bool decrypt, void *block)
{
	static const uint32_t stages[] = {
		[FULMINE_FACV_DATAPATH_ROLLED] = 1,
		[FULMINE_FACV_DATAPATH_PARTLY_UNROLLED] = FACV_PARTLY_UNROLLED_ROUNDS,
		[FULMINE_FACV_DATAPATH_FULLY_UNROLLED] = FACV_MAX_ROUNDS,
	};
	uint32_t datapath = FIELD(facv->power, FULMINE_FACV_POWER_DATAPATH);
	uint32_t cycles = facv_cipher_run(&facv->cipher, stages[datapath], decrypt, block);

	facv->cycles += cycles;
	facv->free_at += cycles;
}

bool facv_run_message(struct device *device, bool decrypt)
{
	struct facv *facv = device->state;
	uint64_t start = facv->free_at;

	if (!facv_has_key(device)) {
		return false;
	}
	facv_run_block(facv, decrypt, facv->message);
	trace_job(device, decrypt ? "decrypt" : "encrypt", start, facv->free_at);
	return true;
}
