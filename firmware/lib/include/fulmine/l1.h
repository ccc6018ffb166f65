/* SPDX-License-Identifier: Apache-2.0 */
/* Buffers in L1, the only memory that the engines reach. Call these on hart 0. */
#ifndef FULMINE_L1_H
#define FULMINE_L1_H

#include <stddef.h>

/** A buffer aligned to 16, or NULL if there is no room or 32 are in use. */
void *fulmine_l1_alloc(size_t size);

/** Takes NULL too. */
void fulmine_l1_free(void *buffer);

/** The largest buffer that is to be had now. */
size_t fulmine_l1_available(void);

#endif /* FULMINE_L1_H */
