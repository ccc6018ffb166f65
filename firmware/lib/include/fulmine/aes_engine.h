/* SPDX-License-Identifier: Apache-2.0 */
/* Ways to do AES other than HWCRYPT. The setting `cipher` has frames encrypted with one. */
#ifndef FULMINE_AES_ENGINE_H
#define FULMINE_AES_ENGINE_H

#include <fulmine/modes.h>

#ifdef __cplusplus
extern "C" {
#endif

/** An engine holds one key, which any other use of it may destroy. Calls give 0 or -errno. */
struct fulmine_aes_engine {
	const char *name;
	/** Turns the engine on with this key, in place of any other. -ENOTSUP for a size it lacks.
	 */
	int (*load)(const uint8_t *key, size_t length);
	/** As in struct fulmine_block_cipher. Buffers may be anywhere, at any alignment. */
	int (*ecb)(void *unused, bool encrypt, const uint8_t *in, uint8_t *out, size_t length);
	/** Wipes the key, and turns the engine off. */
	void (*unload)(void);
};

/** AES-128 on the calling hart. Behind a data cache its look-ups would not take constant time. */
extern const struct fulmine_aes_engine fulmine_aes_software;

/** The same, with the blocks shared among the four harts. */
extern const struct fulmine_aes_engine fulmine_aes_cluster;

/* The other crypto engines, which a board may have */
extern const struct fulmine_aes_engine fulmine_aes_facv;
extern const struct fulmine_aes_engine fulmine_aes_recryptor;
extern const struct fulmine_aes_engine fulmine_aes_hask;

/** The engine of this name, or NULL. */
const struct fulmine_aes_engine *fulmine_aes_engine(const char *name);

/** An XTS data unit (IEEE 1619) in progress. */
struct fulmine_aes_xts {
	/** NULL between units. */
	const struct fulmine_aes_engine *engine;
	bool encrypt;
	uint8_t mask[FULMINE_MODES_BLOCK];
};

/** `key` is the data key, then the tweak key. After an error the unit has ended. */
int fulmine_aes_xts_begin(struct fulmine_aes_xts *unit, const struct fulmine_aes_engine *engine,
			  const uint8_t *key, size_t key_length, bool encrypt,
			  const uint8_t tweak[FULMINE_MODES_BLOCK]);

/** Takes 16 bytes or more. Only the unit's last piece may be no multiple of 16. */
int fulmine_aes_xts_update(struct fulmine_aes_xts *unit, const uint8_t *in, uint8_t *out,
			   size_t length);

void fulmine_aes_xts_end(struct fulmine_aes_xts *unit);

/** A whole unit at once. */
int fulmine_aes_xts(const struct fulmine_aes_engine *engine, const uint8_t *key, size_t key_length,
		    bool encrypt, const uint8_t tweak[FULMINE_MODES_BLOCK], const uint8_t *in,
		    uint8_t *out, size_t length);

#ifdef __cplusplus
}
#endif

#endif /* FULMINE_AES_ENGINE_H */
