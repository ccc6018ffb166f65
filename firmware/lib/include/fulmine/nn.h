/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * @brief Run a network from `fulmine nn compile`. See docs/how-to/nn.md.
 *
 * @code
 * static struct fulmine_nn nn;
 *
 * fulmine_nn_load(&nn, &model, NULL);
 * fulmine_nn_feed_samples(&nn, window, nn.input.height);
 * fulmine_nn_run(&nn, outputs, ARRAY_SIZE(outputs));
 * @endcode
 *
 * Weights in flash and partial results in L2 or FRAM are plain only in L1. A call takes the cipher,
 * the cluster and up to 58 kB of L1, and gives them back, so the cluster may sleep between calls.
 * Use a network from one thread at a time, on hart 0.
 */

#ifndef FULMINE_NN_H_
#define FULMINE_NN_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <fulmine/model.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A probability of 1. */
#define FULMINE_NN_CERTAIN 32767

/** The bytes of FRAM that every network leaves free, from offset 0. */
#define FULMINE_NN_SPARE_FRAM (64 * 1024)

/** The longest name of a class, without its terminator. */
#define FULMINE_NN_MAX_NAME 63

/** @cond INTERNAL_HIDDEN */
#define FULMINE_NN_STAGE_BYTES (12 * 1024)
/** @endcond */

/** These change the cost, and never the results. Every field may be left zero. */
struct fulmine_nn_options {
	uint8_t harts; /**< 1 to 4; 0 takes all. */
	bool software; /**< Filter on the cores instead of HWCE. */
	/** Leave AES's slow mode in every step, as the paper does, and not only where that pays. */
	bool always_switch;
	/**
	 * A buffer in L2 that the network keeps, for partial results that would otherwise go to
	 * FRAM. The compiler's table says how much it can use. One that needs at most 24 kB needs
	 * none.
	 */
	void *l2;
	size_t l2_bytes;
};

/** A loaded network. It holds 36 kB of buffers and must lie in L2, so make it static. */
struct fulmine_nn {
	/** A line is `width` positions, each with a value for every channel. */
	struct {
		uint16_t channels;
		uint16_t height;
		uint16_t width;
	} input;
	/** The values of all its outputs, which follow each other. */
	uint32_t outputs;
	/** The outputs that its file declares. See fulmine_nn_part(). */
	uint32_t parts;
	/** The value of one count of the first of them. */
	float output_step;
	/** The value of one count of an input of samples. */
	float sample_step;
	/**
	 * The values of the latest input that were too large for the network and were clipped, or
	 * came at an end of their 16 bits. Unless it is 0, the result may be wrong.
	 */
	uint32_t clipped;
	/** Whether its weights are encrypted. Those of a C array are not. */
	bool sealed;
	/** It uses FRAM from here to the end. Keep the uplink's `outbox_bytes` below. */
	uint32_t fram_offset;

	/** @cond INTERNAL_HIDDEN */
	const struct fulmine_nn_header *header;
	const struct fulmine_nn_tensor *tensors;
	const void *layers;
	const struct fulmine_nn_scale *input_scales;
	const struct fulmine_nn_output *output_table;
	const struct fulmine_nn_move *moves;
	size_t moves_bytes;
	const uint8_t *weights;
	const char *names;
	size_t names_bytes;
	uint32_t layer_count;
	uint32_t l1_bytes;
	uint8_t *l1;
	struct fulmine_nn_options options;
	uint64_t nonce;
	uint32_t lines_fed;
	struct {
		uint32_t weights[FULMINE_NN_STAGE_BYTES / 4];
		union {
			struct {
				uint32_t maps[FULMINE_NN_STAGE_BYTES / 4];
				uint32_t results[FULMINE_NN_STAGE_BYTES / 4];
			};
			/* A network that fits here needs no stages for FRAM. */
			uint32_t tensors[2 * FULMINE_NN_STAGE_BYTES / 4];
		};
	} stage;
	/** @endcond */
};

/** Where one of a network's several outputs lies among the values of fulmine_nn_run(). */
struct fulmine_nn_part {
	uint32_t first;
	uint32_t count;
	float step; /**< The value of one count. */
};

/** One of a classifier's answers. */
struct fulmine_nn_class {
	uint32_t index;
	uint16_t probability; /**< out of FULMINE_NN_CERTAIN */
	const char *name;     /**< from `--labels`, or "" */
};

/**
 * Checks a model and makes it ready. Any bytes are safe; they must stay as they are.
 *
 * @param options NULL for the defaults.
 * @retval 0 Ready.
 * @retval -ENOTSUP The model is not a network of a format that this release knows.
 * @retval -EBADMSG The network's description is inconsistent.
 * @retval -ENOENT The key store lacks a key for networks.
 * @retval -EACCES The weights were encrypted for another node.
 * @retval -ENOSPC FRAM is too small.
 * @retval -ENOMEM L1 has no room.
 * @retval -EFAULT @p nn is not in L2.
 * @retval -EINVAL More than four harts.
 */
int fulmine_nn_load(struct fulmine_nn *nn, const struct fulmine_model *model,
		    const struct fulmine_nn_options *options);

/**
 * Encrypts the input's next lines into L2 or FRAM. After the last line, the next call starts
 * afresh.
 *
 * A picture may come in strips of any height. An input of width 1, which a long signal is, must
 * come in one call.
 *
 * @param pixels As the camera gives them: 0 to 255, with a position's channels side by side.
 * @retval 0 Stored.
 * @retval -EINVAL No network is loaded, or the lines do not suit it.
 * @retval -ENOMEM L1 has no room.
 */
int fulmine_nn_feed_pixels(struct fulmine_nn *nn, const uint8_t *pixels, uint32_t lines);

/** As fulmine_nn_feed_pixels(), for frames from the ADC. A whole signal is `input.height` lines. */
int fulmine_nn_feed_samples(struct fulmine_nn *nn, const int16_t *samples, uint32_t lines);

/**
 * Runs the network on the input that was fed, which it uses up. It leaves the cluster in the mode
 * CRY_CNN_SW.
 *
 * @param outputs Gets `nn->outputs` counts, in the order of the network's file. After a final
 *                softmax they are probabilities out of FULMINE_NN_CERTAIN.
 * @retval 0 Done.
 * @retval -ENODATA The input is not whole.
 * @retval -EINVAL No network is loaded, or @p capacity is under `nn->outputs`.
 * @retval -ENOMEM L1 has no room.
 */
int fulmine_nn_run(struct fulmine_nn *nn, int16_t *outputs, size_t capacity);

/**
 * Describes one of the outputs that the network's file declares. Each has a step of its own.
 *
 * @retval 0 Done.
 * @retval -EINVAL No network is loaded, or @p number is not under `nn->parts`.
 */
int fulmine_nn_part(const struct fulmine_nn *nn, uint32_t number, struct fulmine_nn_part *part);

/**
 * As fulmine_nn_run(), and ranks the first part, the best first. The probabilities are those of a
 * softmax, whether or not the network ends in one.
 *
 * @return The classes stored, which is the lesser of @p count and that part's; or an error.
 */
int fulmine_nn_classify(struct fulmine_nn *nn, int16_t *outputs, size_t capacity,
			struct fulmine_nn_class *best, size_t count);

#ifdef __cplusplus
}
#endif

#endif /* FULMINE_NN_H_ */
