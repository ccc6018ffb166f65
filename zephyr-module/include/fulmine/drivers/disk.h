/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * @brief The encrypted disk, `fulmine,xts-disk`, beyond Zephyr's disk access API.
 *
 * A sector is one data unit, and its number the tweak. Initializing the disk gives -ENOENT without
 * a key, and -EACCES if it was written under another key, so that no file system formats it anew.
 */

#ifndef FULMINE_DRIVERS_DISK_H_
#define FULMINE_DRIVERS_DISK_H_

#include <zephyr/device.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * Gives a disk its key, in place of any from the key store. Call it before mounting.
 *
 * @param key The data key and then the tweak key, which are copied. NULL wipes the copy.
 * @param length 32 bytes, or 64 for a crypto device with AES-256.
 *
 * @retval 0 The next initialization of the disk uses the key.
 * @retval -EBUSY The disk is in use.
 * @retval -EINVAL The length is neither.
 */
int fulmine_xts_disk_set_key(const struct device *dev, const uint8_t *key, size_t length);

#ifdef __cplusplus
}
#endif

#endif /* FULMINE_DRIVERS_DISK_H_ */
