/* SPDX-License-Identifier: Apache-2.0 */

/*
 * What the drivers of all engines, and the software one, share. A call passes through:
 *
 *   crypto_fulmine_session.c   the pool of sessions
 *   crypto_fulmine_ops.c       argument checks, which end in a job
 *   crypto_fulmine_run.c       the queue, the lock and the modes
 *   a backend                  the primitives
 */

#ifndef FULMINE_DRIVERS_CRYPTO_FULMINE_H_
#define FULMINE_DRIVERS_CRYPTO_FULMINE_H_

#include <zephyr/kernel.h>

#include <fulmine/drivers/crypto.h>
#include <fulmine/modes.h>

#define BLOCK_SIZE   FULMINE_MODES_BLOCK
#define MAX_KEY_SIZE 64

/* The first five equal enum cipher_mode. The rest never reach Zephyr, which will reuse them. */
enum crypto_fulmine_op {
	OP_ECB = CRYPTO_CIPHER_MODE_ECB,
	OP_CBC = CRYPTO_CIPHER_MODE_CBC,
	OP_CTR = CRYPTO_CIPHER_MODE_CTR,
	OP_CCM = CRYPTO_CIPHER_MODE_CCM,
	OP_GCM = CRYPTO_CIPHER_MODE_GCM,
	OP_XTS,
	OP_SPONGE,
	OP_SPONGE_AEAD,
	OP_KECCAK,
	OP_ROUND,
	OP_LAST_ROUND,
};

struct crypto_fulmine_session {
	/* NULL while the session is free. */
	const struct cipher_ctx *owner;
	const struct device *dev;
	atomic_t pending;
	enum crypto_fulmine_op mode;
	uint16_t flags;
	bool encrypt;
	uint8_t counter_bytes;
	uint16_t nonce_length;
	uint16_t tag_length;
	struct fulmine_sponge_params sponge;
	/* Either the key, or with CAP_OPAQUE_KEY_HNDL its slot. */
	uint8_t key_slot;
	uint8_t key_length;
	uint8_t key[MAX_KEY_SIZE];
};

/* One checked operation. `out` equals `in`, or they may overlap in any way. */
struct crypto_fulmine_job {
	struct crypto_fulmine_session *session;
	struct cipher_pkt *pkt;
	enum crypto_fulmine_op op;
	const uint8_t *in;
	uint8_t *out;
	size_t length;
	/* What pkt->out_len becomes on success. */
	int result_length;
	/* Where CBC's IV is put before the ciphertext, if anywhere. */
	uint8_t *iv_prefix;
	bool has_iv;
	uint8_t iv[BLOCK_SIZE];
	/* Its nonce is NULL if `iv` holds it. */
	struct fulmine_aead aead;
};

struct crypto_fulmine_engine;

/* All but supports() are called with the device locked. */
struct crypto_fulmine_backend {
	uint16_t key_caps;
	/* Loading is cheap, and others change the key too, so each operation loads its own. */
	bool reloads;
	/* As in struct fulmine_block_cipher, of FULMINE_MODES_BATCH bytes. */
	uint8_t *batch;
	bool (*supports)(enum crypto_fulmine_op op, size_t key_length);
	/* Optional. Keeps the hardware powered for as long as the device is locked. It nests. */
	void (*hold)(const struct device *dev, bool hold);
	/* Loads the session's key. */
	int (*load)(const struct device *dev, const struct crypto_fulmine_session *session);
	/* Wipes the key that was loaded last. */
	void (*unload)(const struct device *dev);
	/* The block cipher under the modes; its first argument is the session. */
	int (*ecb)(void *session, bool encrypt, const uint8_t *in, uint8_t *out, size_t length);
	/* Runs OP_XTS and what follows it in the enum. */
	int (*extension)(const struct crypto_fulmine_job *job);
	/* For an option of the board, else NULL. */
	const struct crypto_fulmine_engine *engine;
};

/* A backend's device has this as its data, and its crypto_fulmine_backend as its config. */
struct crypto_fulmine_data {
	struct k_mutex lock;
	struct k_spinlock pool_lock;
	struct crypto_fulmine_session sessions[CONFIG_FULMINE_CRYPTO_SESSIONS];
	cipher_completion_cb callback;
	/* Whose key is loaded, and so whose XTS unit can go on. */
	const struct crypto_fulmine_session *loaded;
};

extern const struct crypto_driver_api crypto_fulmine_api;

static inline bool crypto_fulmine_owns(const struct device *dev)
{
	return dev != NULL && dev->api == &crypto_fulmine_api;
}

/* Whether two buffers are neither the same nor apart, which most modes cannot take. */
static inline bool crypto_fulmine_overlap(const void *in, const void *out, size_t length)
{
	uintptr_t from = (uintptr_t)in;
	uintptr_t to = (uintptr_t)out;

	return from != to && (from < to ? to - from : from - to) < length;
}

/* For `supports`, on a backend that has the AES modes and XTS alone. */
bool crypto_fulmine_supports_aes128(enum crypto_fulmine_op op, size_t key_length);
bool crypto_fulmine_supports_aes_any(enum crypto_fulmine_op op, size_t key_length);

int crypto_fulmine_hash_free(const struct device *dev, struct hash_ctx *ctx);

void crypto_fulmine_lock(const struct device *dev);
void crypto_fulmine_unlock(const struct device *dev);

/* The context's session, or NULL if it has none on a device of ours. */
struct crypto_fulmine_session *crypto_fulmine_session_of(const struct cipher_ctx *ctx);

/* Sets the handler that Zephyr's inline functions call for a mode. */
void crypto_fulmine_set_handler(struct cipher_ops *ops, enum cipher_mode mode);

/* Runs the job, or queues a copy of it if its session is asynchronous. */
int crypto_fulmine_submit(struct crypto_fulmine_job *job);

/* Wipes the session's key from the backend, if it is there. */
void crypto_fulmine_unload(const struct crypto_fulmine_session *session);

/*
 * HWCRYPT for a caller that has software to fall back on, and so never waits. Borrowing loads a
 * key of 16 bytes and gives the batch, or NULL if the engine cannot be had here and now. No session
 * notices. After an error the batch is as it was.
 */
uint8_t *crypto_fulmine_hwcrypt_borrow(const struct device *dev, const uint8_t *key);
int crypto_fulmine_hwcrypt_run_batch(const struct device *dev, bool encrypt, size_t length);
void crypto_fulmine_hwcrypt_return(const struct device *dev);

#endif /* FULMINE_DRIVERS_CRYPTO_FULMINE_H_ */
