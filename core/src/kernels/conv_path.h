/* SPDX-License-Identifier: Apache-2.0 */
/* The interchangeable implementations of the convolution. Tests name one to force it. */
#ifndef FULMINE_KERNELS_CONV_PATH_H
#define FULMINE_KERNELS_CONV_PATH_H

#include <fulmine/conv.h>

/* One lane of a pass: its output map, and its weights unpacked and already flipped. */
struct fulmine_conv_lane {
	int16_t weights[FULMINE_CONV_MAX_SIZE][FULMINE_CONV_MAX_SIZE];
	const uint8_t *y_in;
	uint8_t *y_out;
};

struct fulmine_conv_path {
	const char *name;
	bool (*usable)(void);
	/* Pixels computed at once. Narrower maps go to the next path. */
	size_t pixels;
	void (*run)(const struct fulmine_conv_pass *pass, const struct fulmine_conv_lane *lane);
};

extern const struct fulmine_conv_path fulmine_conv_portable;
extern const struct fulmine_conv_path fulmine_conv_narrow;
extern const struct fulmine_conv_path fulmine_conv_sse41;
extern const struct fulmine_conv_path fulmine_conv_avx2;
extern const struct fulmine_conv_path fulmine_conv_avx512;

/* The paths that this processor can run, fastest first; NULL past the last. */
const struct fulmine_conv_path *fulmine_conv_path(unsigned rank);

/* As fulmine_conv(), without the paths before `rank`, which must name a path. */
void fulmine_conv_from(unsigned rank, const struct fulmine_conv_pass *pass);

#endif
