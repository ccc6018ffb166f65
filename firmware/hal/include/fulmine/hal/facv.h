/* SPDX-License-Identifier: Apache-2.0 */
/*
 * FAC-V, an AES coprocessor. Only hart 0 has its instructions. For any length and alignment there
 * is `fulmine_aes_facv`, which works in the design last selected. See docs/reference/fac-v.md.
 */
#ifndef FULMINE_HAL_FACV_H
#define FULMINE_HAL_FACV_H

#include <fulmine/aes_engine.h>
#include <fulmine/hal/mmio.h>
#include <fulmine/regs/facv.h>

/* Zephyr's build takes it from the devicetree. */
#ifndef FULMINE_HAL_FACV_BASE
#define FULMINE_HAL_FACV_BASE FULMINE_FACV_BASE
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define FULMINE_HAL_FACV_BLOCK_WORDS 4

/**
 * Turns the engine off, and chooses what it will be when it is next turned on: a
 * FULMINE_FACV_COUPLING_* and a FULMINE_FACV_DATAPATH_*. At first these are ROCC_MEM and ROLLED.
 *
 * @retval -EINVAL There is no such design.
 */
int fulmine_hal_facv_select(unsigned int coupling, unsigned int datapath);

/**
 * Turns the engine on and sends it a key of `length` bytes: the paper's FACV_init().
 *
 * @retval -ENOTSUP The length is not 16, 24 or 32.
 */
int fulmine_hal_facv_init(const uint32_t *key, size_t length);

/**
 * One block: the paper's FACV_encrypt() and FACV_decrypt(). The engine must be on. With ROCC_MEM it
 * only queues the work, and both buffers are the engine's until fulmine_hal_facv_finish().
 */
typedef void (*fulmine_hal_facv_block)(bool encrypt,
				       const uint32_t in[FULMINE_HAL_FACV_BLOCK_WORDS],
				       uint32_t out[FULMINE_HAL_FACV_BLOCK_WORDS]);

/** That function for the design last selected. Keep it, as each look-up reads L2. */
fulmine_hal_facv_block fulmine_hal_facv_blocks(void);

/** Waits for all work, and takes the first error as fulmine_hal_job_error() does. */
int fulmine_hal_facv_finish(void);

/** Wipes the key. While the engine is on, it draws power whether it works or not. */
void fulmine_hal_facv_off(void);

#ifdef __cplusplus
}
#endif

#endif /* FULMINE_HAL_FACV_H */
