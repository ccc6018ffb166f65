/* SPDX-License-Identifier: Apache-2.0 */
/* XTS-AES-128 on one data unit at a time, under a key from the key store. */
#ifndef FULMINE_PORT_CIPHER_H
#define FULMINE_PORT_CIPHER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/**
 * Takes the cipher until fulmine_cipher_xts_end(), unless it fails. Meanwhile the cluster is in
 * the operating mode that has AES.
 *
 * @retval -ENOENT The slot has no XTS key.
 * @retval -ENODEV The setting `cipher` names no engine.
 * @retval -ENOMEM L1 has no room for a tile.
 */
int fulmine_cipher_xts_begin(unsigned int key_slot, bool decrypt, const uint8_t tweak[16]);

/**
 * The unit's next piece, anywhere in memory, in place or not. Returns 0, or -EINVAL unless
 * every piece has at least 16 bytes and all but the last a multiple of 16.
 */
int fulmine_cipher_xts_update(const void *in, void *out, size_t length);

void fulmine_cipher_xts_end(void);

#endif /* FULMINE_PORT_CIPHER_H */
