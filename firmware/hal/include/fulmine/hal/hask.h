/* SPDX-License-Identifier: Apache-2.0 */
/*
 * HASK, an array of nano-processors (SNPs) that holds one program at a time. Its AES is in
 * <fulmine/aes_engine.h> and its hashes in <fulmine/hash_engine.h>. Calls return when their work is
 * done. Buffers need no alignment, and lie in L1, in L2 or, to be read, in flash: else -EFAULT.
 */
#ifndef FULMINE_HAL_HASK_H
#define FULMINE_HAL_HASK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <fulmine/regs/hask.h>

/* Zephyr's build takes it from the devicetree. */
#ifndef FULMINE_HAL_HASK_BASE
#define FULMINE_HAL_HASK_BASE FULMINE_HASK_BASE
#endif

#ifdef __cplusplus
extern "C" {
#endif

/** Bytes for an SNP's memories or schedule table. */
struct fulmine_hask_segment {
	/** A bit for each SNP that gets them. */
	uint32_t snps;
	uint16_t address;
	uint16_t length;
	const void *bytes;
};

/** What `fulmine hask assemble --out` writes. */
struct fulmine_hask_program {
	uint32_t version;
	uint32_t snps;
	const struct fulmine_hask_segment *segments;
	size_t segment_count;
	uint32_t inputs[FULMINE_HASK_INPUT_COUNT];
	uint32_t outputs[FULMINE_HASK_OUTPUT_COUNT];
};

/** Of one block in the array, without the copies to and from it. */
struct fulmine_hask_cost {
	/** At 1.25 GHz. */
	uint32_t cycles;
	uint32_t dynamic_fj;
	uint32_t leakage_fj;
};

enum fulmine_hask_cipher {
	/** Keys of 4 to 56 bytes. */
	FULMINE_HASK_BLOWFISH,
	/** Keys of 5 to 16 bytes. */
	FULMINE_HASK_CAST128,
	/** Keys of 16 bytes. */
	FULMINE_HASK_IDEA,
};

/**
 * Wipes the array, turns on the program's SNPs and loads them. The program must outlive its use.
 *
 * @retval -ENOTSUP It was assembled for another version.
 */
int fulmine_hal_hask_load(const struct fulmine_hask_program *program);

/** The program that is loaded, or NULL. Deep sleep unloads it. */
const struct fulmine_hask_program *fulmine_hal_hask_loaded(void);

/** Wipes the array and turns it off. */
void fulmine_hal_hask_unload(void);

/** Copies to each SNP that has its bit in `snps`. -EPERM if one is off. */
int fulmine_hal_hask_write(uint32_t snps, uint32_t address, const void *data, size_t length);

/** Copies from the data memory of the SNP with this number. */
int fulmine_hal_hask_read(unsigned int snp, uint32_t address, void *data, size_t length);

/**
 * Runs the program once for each block. `out` may be `in`, unless a result is longer than a block.
 *
 * @retval -EPERM No program is loaded.
 * @retval -ENOEXEC It has an illegal operation or a conflict; the register FAULT says where.
 * @retval -ETIMEDOUT It does not halt within 4,096 cycles.
 */
int fulmine_hal_hask_run(const void *in, void *out, size_t blocks);

/** Of the last run, also after the program has been unloaded. */
struct fulmine_hask_cost fulmine_hal_hask_cost(void);

/**
 * ECB on blocks of 8 bytes, from loading the cipher's program to unloading it. Each call runs the
 * key schedule, so give it as many blocks as possible.
 *
 * @retval -EINVAL There is no such cipher, or a length does not suit it.
 */
int fulmine_hal_hask_ecb(enum fulmine_hask_cipher cipher, const uint8_t *key, size_t key_length,
			 bool encrypt, const uint8_t *in, uint8_t *out, size_t length);

#ifdef __cplusplus
}
#endif

#endif /* FULMINE_HAL_HASK_H */
