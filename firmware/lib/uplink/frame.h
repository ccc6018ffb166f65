/* SPDX-License-Identifier: Apache-2.0 */

/* Sealing and opening frames, as docs/reference/frames.md lays them out. */

#ifndef FULMINE_UPLINK_FRAME_H_
#define FULMINE_UPLINK_FRAME_H_

#include <fulmine/uplink.h>

#define FULMINE_FRAME_MAGIC       "FM"
#define FULMINE_FRAME_TAG_BYTES   16u
#define FULMINE_FRAME_MIN_PAYLOAD 16u

struct fulmine_frame_header {
	char magic[2];
	uint8_t version;
	uint8_t kind;
	uint32_t length;
	uint64_t stream;
	uint64_t sequence;
	uint64_t time_us;
};

_Static_assert(sizeof(struct fulmine_frame_header) == 32 &&
		       __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
	       "the header is sent as it lies in memory");

/** Where a frame that is not in RAM goes to, or comes from. */
typedef void (*fulmine_frame_writer)(uint32_t offset, const void *data, size_t length);
typedef void (*fulmine_frame_reader)(uint32_t offset, void *data, size_t length);

static inline uint32_t fulmine_frame_size(uint32_t payload_length)
{
	uint32_t padded = payload_length < FULMINE_FRAME_MIN_PAYLOAD ? FULMINE_FRAME_MIN_PAYLOAD
								     : payload_length;

	return sizeof(struct fulmine_frame_header) + padded + FULMINE_FRAME_TAG_BYTES;
}

/** Takes the MAC key from the key store. Returns whether that holds both frame keys. */
bool fulmine_frame_load_keys(const char *device);

/** Whether the magic, the version and the length are those of a frame. */
bool fulmine_frame_header_is_valid(const struct fulmine_frame_header *header);

/**
 * Writes a frame in pieces; none holds plain payload. The pieces' lengths add up to the header's,
 * whose magic and version are filled in here. Returns 0 or the cipher's error.
 */
int fulmine_frame_seal(struct fulmine_frame_header header, const struct fulmine_piece *pieces,
		       fulmine_frame_writer write);

/** Checks a frame's form and tag, and decrypts it in place. Returns its payload, or NULL. */
const uint8_t *fulmine_frame_open(uint8_t *frame, size_t size, struct fulmine_frame_header *header);

/** Whether the @p size bytes from @p start end in the right tag. */
bool fulmine_frame_is_authentic(fulmine_frame_reader read, uint32_t start, uint32_t size);

#endif /* FULMINE_UPLINK_FRAME_H_ */
