/* SPDX-License-Identifier: Apache-2.0 */
/* Ways to do AES-128 other than HWCRYPT. The setting `cipher` has frames encrypted with one. */
#ifndef FULMINE_AES_ENGINE_H
#define FULMINE_AES_ENGINE_H

#include <fulmine/modes.h>

struct fulmine_aes_engine {
	const char *name;
	/** As in struct fulmine_block_cipher, with the key's 16 bytes for `key`. */
	int (*ecb)(void *key, bool encrypt, const uint8_t *in, uint8_t *out, size_t length);
};

/** On the calling hart. Its table look-ups would not take constant time behind a data cache. */
int fulmine_aes_software(void *key, bool encrypt, const uint8_t *in, uint8_t *out, size_t length);

/** The same, with the blocks shared among the four harts. */
int fulmine_aes_cluster(void *key, bool encrypt, const uint8_t *in, uint8_t *out, size_t length);

/** The engine of this name, or NULL. */
const struct fulmine_aes_engine *fulmine_aes_engine(const char *name);

#endif /* FULMINE_AES_ENGINE_H */
