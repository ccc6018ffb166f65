/* SPDX-License-Identifier: Apache-2.0 */
#include <fulmine/hash_engine.h>

#include "programs/md5.h"
#include "programs/sha1.h"

/* In both programs the first stage keeps the state, at `address`. */
#define STATE_SNP 0

static int absorb(const struct fulmine_hask_program *program, uint32_t address, uint32_t *state,
		  size_t words, const uint8_t *data, size_t blocks)
{
	int error = fulmine_hal_hask_load(program);

	if (error == 0) {
		error = fulmine_hal_hask_write(1u << STATE_SNP, address, state,
					       words * sizeof(*state));
	}
	if (error == 0) {
		error = fulmine_hal_hask_run(data, NULL, blocks);
	}
	if (error == 0) {
		error = fulmine_hal_hask_read(STATE_SNP, address, state, words * sizeof(*state));
	}
	fulmine_hal_hask_unload();
	return error;
}

static int absorb_md5(uint32_t *state, const uint8_t *data, size_t length, size_t block_size)
{
	return absorb(&md5, MD5_STATE, state, 4, data, length / block_size);
}

static int absorb_sha1(uint32_t *state, const uint8_t *data, size_t length, size_t block_size)
{
	return absorb(&sha1, SHA1_STATE, state, 5, data, length / block_size);
}

const struct fulmine_hash_engine fulmine_hask_md5 = {FULMINE_HASH_MD5, absorb_md5};
const struct fulmine_hash_engine fulmine_hask_sha1 = {FULMINE_HASH_SHA1, absorb_sha1};
