/* SPDX-License-Identifier: Apache-2.0 */

/*
 * A small CNN that runs wholly in L1. Its convolutions have 4-bit weights and its activations 7
 * bits, so that HWCE's sums are exact: every weight width gives the same result.
 */

#ifndef FULMINE_VISION_NETWORK_H_
#define FULMINE_VISION_NETWORK_H_

#include <fulmine/face.h>

#define MAX_ACTIVATION 127
#define MAX_LAYERS     6

/* What a network says of a window. */
enum output {
	SCORE,
	SHIFT_X,
	SHIFT_Y,
	GROWTH,
	OUTPUTS,
};

/* As in the model. A `struct scaling` for each output follows, and then the 8-bit weights. */
struct layer_header {
	uint16_t inputs;
	uint16_t outputs;
	uint8_t kernel; /* 3 or 5, or 0 for a dense layer */
	uint8_t pool;
	uint16_t reserved;
};

struct scaling {
	int32_t gain;
	int32_t bias;
};

struct layer {
	const struct layer_header *header;
	/* In L1, once loaded. */
	const struct scaling *scaling;
	const void *weights;
};

struct network {
	struct layer layers[MAX_LAYERS];
	int depth;
	int stride; /* of the windows in an input larger than one */
	struct fulmine_face_options options;
	/* The part of L1 that the weights leave for maps. */
	int16_t *space;
	size_t capacity;
};

struct maps {
	int16_t *values;
	int count;
	int width;
	int height;
};

/* Takes the sections of `type`. -EBADMSG unless they turn a window into the OUTPUTS. */
int fulmine_network_open(struct network *network, const struct fulmine_model *model,
			 const char *type, int window, const struct fulmine_face_options *options);

/* Sets `capacity` for an L1 of this size. Returns whether the weights can be loaded into it. */
bool fulmine_network_reserve(struct network *network, size_t size);

/* Brings the weights into the `l1` that was reserved, and takes the rest of it for maps. */
void fulmine_network_load(struct network *network, void *l1);

/* Whether an input of this size can run. */
bool fulmine_network_fits(const struct network *network, int width, int height);

/* Runs the input that lies at `network->space`. Returns 0, or HWCE's error. */
int fulmine_network_run(const struct network *network, int width, int height, struct maps *outputs);

#endif /* FULMINE_VISION_NETWORK_H_ */
