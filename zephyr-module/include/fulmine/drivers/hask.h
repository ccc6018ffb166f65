/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * @brief What only HASK does: your own programs, and Blowfish, CAST-128 and IDEA.
 *
 * Each call takes the device, loads a program, runs it, and wipes the array. Open cipher and hash
 * sessions carry on afterwards. Buffers need no alignment; input may be in flash.
 *
 * Errors of both calls:
 *
 * | Code | Cause |
 * |---|---|
 * | -ENOTSUP | The device is not HASK. |
 * | -EPERM | The caller is an ISR. |
 * | -EFAULT | A buffer is outside L1, L2 and, for input, flash. |
 */

#ifndef FULMINE_DRIVERS_HASK_H_
#define FULMINE_DRIVERS_HASK_H_

#include <zephyr/device.h>

#include <fulmine/hal/hask.h>

#ifdef __cplusplus
extern "C" {
#endif

struct fulmine_hask_job {
	/** From `fulmine hask assemble --out`. */
	const struct fulmine_hask_program *program;
	/** Written to the SNPs' memories before the first block: keys, for instance. */
	const struct fulmine_hask_segment *parameters;
	size_t parameter_count;
	/** Blocks as long as the program's `.input` slices together. */
	const void *in;
	/** Results as long as its `.output` slices. It may be `in`, unless they are the longer. */
	void *out;
	size_t blocks;
};

/**
 * Runs a program once for each block. Registers and memories carry over between blocks.
 *
 * @param cost NULL, or where the cost of one block goes.
 *
 * @retval -EINVAL There is no program, or no block.
 * @retval -ENOTSUP The program was assembled for another version.
 * @retval -EPERM A parameter is for an SNP that the program does not use.
 * @retval -ENOEXEC The program has an illegal operation or a conflict.
 * @retval -ETIMEDOUT The program does not halt within 4,096 cycles.
 */
int fulmine_hask_run(const struct device *dev, const struct fulmine_hask_job *job,
		     struct fulmine_hask_cost *cost);

/**
 * ECB with a cipher of 8-byte blocks. They are dated, and here because HASK's paper measures them.
 * Each call runs the key schedule. IDEA's takes 1 kB of the caller's stack.
 *
 * @retval -EINVAL There is no such cipher, or a length does not suit it.
 */
int fulmine_hask_ecb(const struct device *dev, enum fulmine_hask_cipher cipher, const uint8_t *key,
		     size_t key_length, bool encrypt, const uint8_t *in, uint8_t *out,
		     size_t length);

#ifdef __cplusplus
}
#endif

#endif /* FULMINE_DRIVERS_HASK_H_ */
