/* SPDX-License-Identifier: Apache-2.0 */

/* Square windows of a frame at any scale. */

#ifndef FULMINE_VISION_PYRAMID_H_
#define FULMINE_VISION_PYRAMID_H_

#include <fulmine/face.h>

/* Positions and lengths count 1/256 of a frame's pixel. */
#define UNIT_BITS 8
#define UNIT      (1 << UNIT_BITS)

#define OCTAVES 5
/* The halves of a frame add up to less than a third of it. */
#define PYRAMID_BYTES (FULMINE_FACE_FRAME * FULMINE_FACE_FRAME / 3 & ~3)

/* A frame, and its halves down to 14x14. */
struct pyramid {
	const uint8_t *octaves[OCTAVES];
	unsigned int harts;
};

/* A grid of samples, `step` apart. The frame's edge continues outside it. */
struct grid {
	int32_t x;
	int32_t y;
	int32_t step;
	int width;
	int height;
};

void fulmine_pyramid_build(struct pyramid *pyramid, const uint8_t *frame,
			   uint8_t halves[PYRAMID_BYTES], unsigned int harts);

/* Grey levels less 128 or, if `normalise`, with the same mean and contrast for every grid. */
void fulmine_pyramid_sample(const struct pyramid *pyramid, const struct grid *grid, bool normalise,
			    int16_t *samples);

static inline int32_t clamp_to(int32_t value, int32_t least, int32_t most)
{
	return value < least ? least : value > most ? most : value;
}

#endif /* FULMINE_VISION_PYRAMID_H_ */
