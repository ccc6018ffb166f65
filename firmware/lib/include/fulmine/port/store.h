/* SPDX-License-Identifier: Apache-2.0 */
/* FRAM and flash. Buffers may be anywhere. Functions return 0, or -EFAULT past the end. */
#ifndef FULMINE_PORT_STORE_H
#define FULMINE_PORT_STORE_H

#include <stddef.h>
#include <stdint.h>

#define FULMINE_STORE_FLASH_BLOCK 4096

uint32_t fulmine_store_fram_size(void);
int fulmine_store_fram_read(uint32_t offset, void *data, size_t length);
int fulmine_store_fram_write(uint32_t offset, const void *data, size_t length);

/** The flash, for reading in place. <fulmine/regs/map.h> has the partitions' offsets. */
const uint8_t *fulmine_store_flash(uint32_t offset);

/** Only clears bits. */
int fulmine_store_flash_write(uint32_t offset, const void *data, size_t length);

/** Sets whole blocks to 0xFF; -EINVAL for part of one. */
int fulmine_store_flash_erase(uint32_t offset, size_t length);

#endif /* FULMINE_PORT_STORE_H */
