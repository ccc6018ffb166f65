/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * @brief What the engines offer beyond Zephyr's crypto API: XTS, bulk ECB, AES rounds and the
 * sponge.
 *
 * These calls use the same device, contexts, packets, flags and callback as
 * <zephyr/crypto/crypto.h>, and cipher_free_session() ends their sessions. Every `fulmine,*` crypto
 * device has XTS and bulk ECB. The rounds and the sponge are HWCRYPT's alone.
 *
 * crypto_query_hwcaps() gives flags that can begin a session, as Zephyr's IEEE 802.15.4 code
 * expects. So it leaves out CAP_OPAQUE_KEY_HNDL, CAP_INPLACE_OPS and CAP_ASYNC_OPS, which a session
 * may have in place of their opposites.
 *
 * For every operation, Zephyr's own included:
 *
 * - Buffers may be anywhere, of any size and alignment. With CAP_INPLACE_OPS, `out_buf` may be
 *   NULL; otherwise `out_buf_max` must cover the result.
 * - With CAP_ASYNC_OPS, 0 means queued, and the callback follows exactly once, from a thread.
 *   Packets and buffers must last until then; tweaks and IVs of up to 16 bytes are copied.
 * - After encryption in CCM or GCM, `out_len` counts the tag, wherever that lies, as with Zephyr's
 *   Mbed TLS driver.
 * - A context must stay where it is while its session lasts. The key is copied. An ISR cannot end
 *   a session: that gives -EPERM.
 *
 * Errors of a call that begins a session:
 *
 * | Code | Cause |
 * |---|---|
 * | -ENOTSUP | The device lacks the algorithm, the key size or a flag. |
 * | -EINVAL | No key, flags that contradict each other, or sizes that the mode does not define |
 * | -ENOSPC | All CONFIG_FULMINE_CRYPTO_SESSIONS are in use. |
 * | -ENOSYS | The device is another vendor's. |
 *
 * Errors of an operation:
 *
 * | Code | Cause |
 * |---|---|
 * | -EINVAL | No such session, a bad length, a missing buffer, or no callback for async work |
 * | -ENOBUFS | `out_buf_max` is too small. Nothing was written. |
 * | -EFAULT | The tag does not match, as with Zephyr's Mbed TLS driver. The output is zeroed. |
 * | -ENOENT | The key store's slot has no such key. |
 * | -EACCES | The slot is not readable, and only HWCRYPT takes such a key. |
 * | -EPERM | The operating mode does not offer the engine, or a synchronous call from an ISR |
 * | -EAGAIN | The queue of asynchronous operations is full. |
 * | -ETIMEDOUT | The engine's interrupt did not come. The engine has been cleared. |
 */

#ifndef FULMINE_DRIVERS_CRYPTO_H_
#define FULMINE_DRIVERS_CRYPTO_H_

#include <zephyr/crypto/crypto.h>

#ifdef __cplusplus
extern "C" {
#endif

/** For `key.handle` with CAP_OPAQUE_KEY_HNDL: a slot of the key store. */
#define FULMINE_KEY_SLOT(slot) ((void *)(uintptr_t)((slot) + 1))

#define FULMINE_XTS_TWEAK_SIZE  16
#define FULMINE_SPONGE_IV_SIZE  16
#define FULMINE_SPONGE_TAG_SIZE 16
#define FULMINE_KECCAK_SIZE     50

/** Begins an XTS session (IEEE 1619). The key is the data key, then the tweak key: 32 bytes. */
int fulmine_xts_begin_session(const struct device *dev, struct cipher_ctx *ctx, enum cipher_op op);

/**
 * Encrypts or decrypts a data unit of at least 16 bytes.
 *
 * @param tweak The unit's number, little-endian. NULL continues the unit of the call before,
 *              which must have had a multiple of 16 bytes and been the device's last operation,
 *              or the result is -EINVAL. fulmine_crypto_lock() ensures the latter.
 */
int fulmine_xts_op(struct cipher_ctx *ctx, struct cipher_pkt *pkt, const uint8_t *tweak);

/** As cipher_block_op() on an ECB session, for any multiple of 16 bytes. */
int fulmine_ecb_bulk_op(struct cipher_ctx *ctx, struct cipher_pkt *pkt);

/**
 * Applies one AES round to each block of 16 bytes, on an ECB session whose key is the round key.
 * The rounds are those of x86's AESENC and AESDEC.
 *
 * @param last Leave out MixColumns, as AESENCLAST and AESDECLAST do.
 */
int fulmine_aes_round_op(struct cipher_ctx *ctx, struct cipher_pkt *pkt, bool last);

/** How the Keccak-f[400] sponge trades speed for margin. */
struct fulmine_sponge_params {
	/** Bits for each permutation: 1, 2, 4 ... 128. */
	uint8_t rate_bits;
	/** 3, 6, 9, 12, 15, 18 or 20. */
	uint8_t rounds;
};

/** Begins a sponge session. The key has 16 bytes. */
int fulmine_sponge_begin_session(const struct device *dev, struct cipher_ctx *ctx,
				 const struct fulmine_sponge_params *params, enum cipher_op op);

/** Encrypts or decrypts without a tag. Never use an IV twice with one key. */
int fulmine_sponge_op(struct cipher_ctx *ctx, struct cipher_pkt *pkt, const uint8_t *iv);

/** The same with associated data and a tag of FULMINE_SPONGE_TAG_SIZE bytes. */
int fulmine_sponge_aead_op(struct cipher_ctx *ctx, struct cipher_aead_pkt *pkt, const uint8_t *iv);

/** Permutes each state of FULMINE_KECCAK_SIZE bytes, with a sponge session's rounds. */
int fulmine_keccak_op(struct cipher_ctx *ctx, struct cipher_pkt *pkt);

/**
 * Keeps other threads' operations off the device until fulmine_crypto_unlock(). It nests.
 *
 * @retval 0 Locked.
 * @retval -EPERM Called from an ISR.
 * @retval -ENOSYS The device is another vendor's.
 */
int fulmine_crypto_lock(const struct device *dev);

/** Does nothing unless the calling thread holds the lock. */
void fulmine_crypto_unlock(const struct device *dev);

#ifdef __cplusplus
}
#endif

#endif /* FULMINE_DRIVERS_CRYPTO_H_ */
