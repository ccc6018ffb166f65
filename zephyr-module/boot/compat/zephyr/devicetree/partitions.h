/* SPDX-License-Identifier: Apache-2.0 */

/*
 * MCUboot took up Zephyr 4.4's names for partitions shortly before it learnt to start a RISC-V
 * image. This gives them to it on Zephyr 4.3.
 */

#ifndef FULMINE_COMPAT_PARTITIONS_H_
#define FULMINE_COMPAT_PARTITIONS_H_

#include <zephyr/storage/flash_map.h>

#define PARTITION_EXISTS(label) FIXED_PARTITION_EXISTS(label)
#define PARTITION_ID(label)     FIXED_PARTITION_ID(label)

#endif /* FULMINE_COMPAT_PARTITIONS_H_ */
