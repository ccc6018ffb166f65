/* SPDX-License-Identifier: Apache-2.0 */
/* Random test data that is the same in every run. */
#ifndef FULMINE_TESTS_SEEDED_H
#define FULMINE_TESTS_SEEDED_H

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

struct seeded {
	unsigned short state[3];
};

/* A number from `low` to `high`, both included. */
static inline unsigned seeded_between(struct seeded *seed, unsigned low, unsigned high)
{
	return low + (unsigned)(erand48(seed->state) * (high - low + 1.0));
}

static inline void seeded_fill(struct seeded *seed, void *buffer, size_t length)
{
	for (size_t i = 0; i < length; i++) {
		((uint8_t *)buffer)[i] = (uint8_t)seeded_between(seed, 0, 255);
	}
}

/* Exactly `length` random bytes on the heap, so that ASan sees any access beyond them. */
static inline uint8_t *seeded_alloc(struct seeded *seed, size_t length)
{
	uint8_t *bytes = malloc(length ? length : 1);

	seeded_fill(seed, bytes, length);
	return bytes;
}

#endif
