/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * @brief Find faces in a grey frame with a cascade of two small CNNs. See docs/how-to/face.md.
 */

#ifndef FULMINE_FACE_H_
#define FULMINE_FACE_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <fulmine/model.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A frame's width and height. */
#define FULMINE_FACE_FRAME     224
#define FULMINE_FACE_MAX_FACES 16

/** How the work is done. Every choice finds the same faces, at another cost. */
struct fulmine_face_options {
	uint8_t harts;       /**< 1 to FULMINE_CLUSTER_HARTS */
	uint8_t weight_bits; /**< 16, 8 or 4: HWCE gives 1, 2 or 4 maps a pass */
	bool software;       /**< convolve on the harts, not on HWCE */
};

/** A box in the frame, which it may overhang. This is also its layout in a payload. */
struct fulmine_face {
	int16_t x;
	int16_t y;
	uint16_t width;
	uint16_t height;
	int16_t score; /**< the log-odds of a face, times 256 */
	uint16_t reserved;
};

/**
 * Checks a model and chooses it for fulmine_face_detect(). Its bytes must stay as they are.
 *
 * @retval 0 Ready.
 * @retval -EINVAL An option is out of range.
 * @retval -ENOENT The model is not a face cascade.
 * @retval -ENOTSUP The cascade is of a later format.
 * @retval -EBADMSG Its layers do not fit together, or a filter's weight has over 4 bits.
 * @retval -ENOMEM It is too large for the part of L1 that is free.
 */
int fulmine_face_init(const struct fulmine_model *model,
		      const struct fulmine_face_options *options);

/**
 * Finds the faces in a frame, the surest first. It borrows all of L1 that is free.
 *
 * @return How many there are; -ENOMEM if that is too little; -EINVAL without a model.
 */
int fulmine_face_detect(const uint8_t frame[FULMINE_FACE_FRAME * FULMINE_FACE_FRAME],
			struct fulmine_face faces[FULMINE_FACE_MAX_FACES]);

/**
 * Sends one face with the pixels in its box. Returns as fulmine_uplink_send() does.
 *
 * @param number The camera's number for the frame.
 */
int fulmine_face_send_crop(const uint8_t *frame, uint32_t number, const struct fulmine_face *face);

/** Sends the whole frame with the boxes of its `count` faces, one or more. */
int fulmine_face_send_frame(const uint8_t *frame, uint32_t number, const struct fulmine_face *faces,
			    size_t count);

#ifdef __cplusplus
}
#endif

#endif /* FULMINE_FACE_H_ */
