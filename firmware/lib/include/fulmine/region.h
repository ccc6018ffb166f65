/* SPDX-License-Identifier: Apache-2.0 */
/* Named regions, whose cycles and energy a run reports. */
#ifndef FULMINE_REGION_H
#define FULMINE_REGION_H

/** Opens a region, on hart 0. Names have up to 31 bytes. A region excludes those nested in it. */
void fulmine_region_begin(const char *name);

/** Closes the innermost region. */
void fulmine_region_end(void);

/** Makes the next statement or block a region. Do not jump out of it. */
#define FULMINE_REGION(name)                                                                       \
	for (int fulmine_open_ = (fulmine_region_begin(name), 1); fulmine_open_;                   \
	     fulmine_open_ = (fulmine_region_end(), 0))

#endif /* FULMINE_REGION_H */
