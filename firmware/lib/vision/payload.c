/* SPDX-License-Identifier: Apache-2.0 */

/* The payload of a face frame, as docs/how-to/face.md lays it out. */

#include <fulmine/face.h>

#include <errno.h>

#include <fulmine/uplink.h>

#include "pyramid.h"

#define VERSION 1
#define SIDE    FULMINE_FACE_FRAME

struct header {
	uint8_t version;
	uint8_t faces;
	uint16_t reserved;
	uint32_t frame;
	/* The part of the frame whose pixels follow the faces. */
	uint16_t x;
	uint16_t y;
	uint16_t width;
	uint16_t height;
};

int fulmine_face_send_crop(const uint8_t *frame, uint32_t number, const struct fulmine_face *face)
{
	/* The rows are encrypted where they lie: L2 has no room for a copy. */
	static struct fulmine_piece pieces[2 + SIDE];
	struct header header = {.version = VERSION, .faces = 1, .frame = number};

	header.x = (uint16_t)clamp_to(face->x, 0, SIDE - 1);
	header.y = (uint16_t)clamp_to(face->y, 0, SIDE - 1);
	header.width = (uint16_t)(clamp_to(face->x + face->width, header.x + 1, SIDE) - header.x);
	header.height = (uint16_t)(clamp_to(face->y + face->height, header.y + 1, SIDE) - header.y);
	pieces[0] = (struct fulmine_piece){&header, sizeof(header)};
	pieces[1] = (struct fulmine_piece){face, sizeof(*face)};
	for (int row = 0; row < header.height; row++) {
		pieces[2 + row] = (struct fulmine_piece){frame + (header.y + row) * SIDE + header.x,
							 header.width};
	}
	return fulmine_uplink_sendv(FULMINE_KIND_FACE, pieces, 2 + header.height);
}

int fulmine_face_send_frame(const uint8_t *frame, uint32_t number, const struct fulmine_face *faces,
			    size_t count)
{
	const struct header header = {VERSION, (uint8_t)count, 0, number, 0, 0, SIDE, SIDE};
	const struct fulmine_piece pieces[] = {
		{&header, sizeof(header)},
		{faces, count * sizeof(*faces)},
		{frame, SIDE * SIDE},
	};

	if (count < 1 || count > FULMINE_FACE_MAX_FACES) {
		return -EINVAL;
	}
	return fulmine_uplink_sendv(FULMINE_KIND_FACE, pieces, sizeof(pieces) / sizeof(*pieces));
}
