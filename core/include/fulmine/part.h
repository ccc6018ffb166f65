/* SPDX-License-Identifier: Apache-2.0 */
/*
 * HWCRYPT or HWCE alone, as a part of someone else's platform. It reaches all of that platform's
 * memory below 4 GB, keeps its time, and runs at the chip's operating point after a reset.
 *
 * A part is a chip of which one engine is in use. Reset, destroy, save and load it with the calls
 * of <fulmine/chip.h>, and use no others of them.
 */
#ifndef FULMINE_PART_H
#define FULMINE_PART_H

#include <fulmine/chip.h>

/** What the platform gives the part. Every member is required. */
struct fulmine_part_host {
	void *context;
	/** Whether all of the range is memory. It is not empty, and ends at 4 GB at the latest. */
	bool (*is_memory)(void *context, uint32_t address, uint32_t length);
	/** The range was memory when its job was submitted. */
	void (*read)(void *context, uint32_t address, void *data, uint32_t length);
	void (*write)(void *context, uint32_t address, const void *data, uint32_t length);
	void (*log)(void *context, enum fulmine_log_level level, const char *message);
};

/** What the platform has to act on. Times are the platform's, in nanoseconds. */
struct fulmine_part_status {
	uint64_t stall_ns;    /* for how long the access holds the processor that made it */
	uint64_t deadline_ns; /* when to call fulmine_part_advance(), or FULMINE_NEVER */
	bool irq;
};

/** Makes "hwcrypt" or "hwce", fresh from a reset. If it returns NULL, it has logged why. */
struct fulmine_chip *fulmine_part_create(const struct fulmine_part_host *host, const char *name);

/** Finishes the jobs that end by now. */
void fulmine_part_advance(struct fulmine_chip *part, uint64_t now_ns,
			  struct fulmine_part_status *status);

/** A word access, at an offset from the part's base. It advances first. */
uint32_t fulmine_part_read(struct fulmine_chip *part, uint64_t now_ns, uint32_t offset,
			   struct fulmine_part_status *status);
void fulmine_part_write(struct fulmine_chip *part, uint64_t now_ns, uint32_t offset, uint32_t value,
			struct fulmine_part_status *status);

#endif /* FULMINE_PART_H */
