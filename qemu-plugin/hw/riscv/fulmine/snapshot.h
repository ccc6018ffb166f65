/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A snapshot at an exact virtual time, which no monitor command can give. */

#ifndef HW_RISCV_FULMINE_SNAPSHOT_H
#define HW_RISCV_FULMINE_SNAPSHOT_H

/* At @time_ns, write a stream for -incoming to @path, and end QEMU. */
void fulmine_snapshot_at(int64_t time_ns, const char *path);

#endif
