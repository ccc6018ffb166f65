/* SPDX-License-Identifier: Apache-2.0 */
#include <fulmine/hal/hask.h>

#include <errno.h>

#include <fulmine/hal/job.h>

#define AT(name) (FULMINE_HAL_HASK_BASE + FULMINE_HASK_##name)

#define PROGRAM_VERSION 1
#define BLOCKS_A_JOB    256
#define SNP_COUNT       32

static const struct fulmine_hask_program *loaded;

static int run_job(uint32_t job, uint32_t length)
{
	fulmine_hal_write(AT(LENGTH), length);
	fulmine_hal_write(AT(START), job);
	return fulmine_hal_job_finish(FULMINE_HAL_HASK_BASE);
}

int fulmine_hal_hask_write(uint32_t snps, uint32_t address, const void *data, size_t length)
{
	fulmine_hal_write(AT(SNPS), snps);
	fulmine_hal_write(AT(ADDRESS), address);
	fulmine_hal_write(AT(SRC), (uintptr_t)data);
	return run_job(FULMINE_HASK_JOB_WRITE, length);
}

int fulmine_hal_hask_read(unsigned int snp, uint32_t address, void *data, size_t length)
{
	fulmine_hal_write(AT(SNPS), snp < SNP_COUNT ? 1u << snp : 0);
	fulmine_hal_write(AT(ADDRESS), address);
	fulmine_hal_write(AT(DST), (uintptr_t)data);
	return run_job(FULMINE_HASK_JOB_READ, length);
}

void fulmine_hal_hask_unload(void)
{
	fulmine_hal_write(AT(POWER), 0);
	loaded = NULL;
}

int fulmine_hal_hask_load(const struct fulmine_hask_program *program)
{
	fulmine_hal_hask_unload();
	if (program->version != PROGRAM_VERSION) {
		return -ENOTSUP;
	}
	fulmine_hal_write(AT(POWER), program->snps);
	for (size_t i = 0; i < program->segment_count; i++) {
		const struct fulmine_hask_segment *segment = &program->segments[i];
		int error = fulmine_hal_hask_write(segment->snps, segment->address, segment->bytes,
						   segment->length);

		if (error != 0) {
			fulmine_hal_hask_unload();
			return error;
		}
	}
	for (size_t i = 0; i < FULMINE_HASK_INPUT_COUNT; i++) {
		fulmine_hal_write(AT(INPUT(i)), program->inputs[i]);
		fulmine_hal_write(AT(OUTPUT(i)), program->outputs[i]);
	}
	loaded = program;
	return 0;
}

const struct fulmine_hask_program *fulmine_hal_hask_loaded(void)
{
	/* Deep sleep turns the array off without a word to the HAL. */
	return fulmine_hal_read(AT(POWER)) != 0 ? loaded : NULL;
}

static size_t block_size(const uint32_t slices[FULMINE_HASK_INPUT_COUNT])
{
	size_t size = 0;

	for (size_t i = 0; i < FULMINE_HASK_INPUT_COUNT; i++) {
		size += (slices[i] & FULMINE_HASK_INPUT_BYTES_MASK) >>
			FULMINE_HASK_INPUT_BYTES_SHIFT;
	}
	return size;
}

static int explained(int error)
{
	switch (fulmine_hal_read(AT(FAULT)) & FULMINE_HASK_FAULT_CODE_MASK) {
	case FULMINE_HASK_FAULT_NONE:
		return error;
	case FULMINE_HASK_FAULT_ENDLESS:
		return -ETIMEDOUT;
	default:
		return -ENOEXEC;
	}
}

int fulmine_hal_hask_run(const void *in, void *out, size_t blocks)
{
	uintptr_t source = (uintptr_t)in;
	uintptr_t target = (uintptr_t)out;

	if (loaded == NULL) {
		return -EPERM;
	}
	while (blocks > 0) {
		size_t count = blocks < BLOCKS_A_JOB ? blocks : BLOCKS_A_JOB;

		fulmine_hal_write(AT(SRC), source);
		fulmine_hal_write(AT(DST), target);

		int error = run_job(FULMINE_HASK_JOB_RUN, count);

		if (error != 0) {
			return explained(error);
		}
		blocks -= count;
		if (blocks > 0) {
			source += count * block_size(loaded->inputs);
			target += count * block_size(loaded->outputs);
		}
	}
	return 0;
}

struct fulmine_hask_cost fulmine_hal_hask_cost(void)
{
	return (struct fulmine_hask_cost){
		.cycles = fulmine_hal_read(AT(CYCLES)),
		.dynamic_fj = fulmine_hal_read(AT(DYNAMIC_FJ)),
		.leakage_fj = fulmine_hal_read(AT(LEAKAGE_FJ)),
	};
}
