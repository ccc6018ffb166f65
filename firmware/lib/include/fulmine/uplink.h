/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * @brief Send an application's data to the gateway: encrypted, authenticated and exactly once.
 *
 * @code
 * fulmine_uplink_init(NULL);
 * fulmine_uplink_send(FULMINE_KIND_OPAQUE, "hello", 5);
 * fulmine_uplink_close(FULMINE_UPLINK_FOREVER);
 * @endcode
 *
 * A frame that send() accepts lies encrypted in FRAM until the gateway acknowledges it, also
 * across resets. On bare metal the network is served inside these calls and while the application
 * waits for a sensor. On Zephyr a thread serves it, and any thread may make these calls, though no
 * interrupt handler. They run on hart 0. The uplink needs the cipher, to read acknowledgements too,
 * so do not hold the cipher's lock around a call. On bare metal it also needs 128 bytes of L1 or
 * more. docs/reference/frames.md has the formats.
 */

#ifndef FULMINE_UPLINK_H_
#define FULMINE_UPLINK_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/** What a frame's payload holds. Kinds from 128 travel down to the node. */
enum fulmine_kind {
	FULMINE_KIND_OPAQUE = 0,
	FULMINE_KIND_EEG = 1,
	FULMINE_KIND_FACE = 2,
	FULMINE_KIND_LABEL = 3,
	FULMINE_KIND_STATUS = 4,
	FULMINE_KIND_UPDATE = 5,
	FULMINE_KIND_ACKNOWLEDGEMENT = 128,
	FULMINE_KIND_OFFER = 129,
	FULMINE_KIND_CHUNK = 130,
	/** This one and all above it are the application's. */
	FULMINE_KIND_FIRST_COMMAND = 160,
};

/** The longest payload that a node sends, in bytes. */
#define FULMINE_UPLINK_MAX_PAYLOAD 131072u
/** The longest payload that a node receives, in bytes. */
#define FULMINE_DOWNLINK_MAX_PAYLOAD 4096u
/** A time-out that never expires. */
#define FULMINE_UPLINK_FOREVER UINT32_MAX

/**
 * Handles an authentic command, at most once: its counter is in FRAM before the call. Only a
 * restored snapshot, which takes FRAM back with it, lets a command run again.
 *
 * It may call send(), which then fails with -ENOSPC rather than wait, but not poll(), flush() or
 * close(). @p body is valid during the call only. On Zephyr it runs on the uplink's thread, and the
 * link waits for it.
 */
typedef void (*fulmine_command_handler)(uint8_t kind, const uint8_t *body, size_t length,
					void *context);

/** Every field may be left zero. The strings must outlive the uplink. */
struct fulmine_uplink_config {
	/** The application's name and version, for status frames; at most 32 characters each. */
	const char *name;
	const char *version;
	/** The outbox takes FRAM from offset 0 up to here; the rest is yours. 0 takes it all. */
	uint32_t outbox_bytes;
	fulmine_command_handler on_command;
	void *context;
};

/** One part of a payload that is scattered in memory. */
struct fulmine_piece {
	const void *data;
	size_t length;
};

/** Counts since init(), status frames included. */
struct fulmine_uplink_counters {
	uint32_t sent;         /**< frames accepted into the outbox */
	uint32_t acknowledged; /**< frames that the gateway has committed */
	uint32_t pending;      /**< frames in the outbox now, from before a reset too */
	uint32_t lost;         /**< frames that found the outbox full or were damaged in it */
	uint32_t resent;       /**< transmissions after a frame's first */
	uint32_t rejected;     /**< downlink messages that were malformed, forged or replayed */
	uint32_t connections;  /**< sessions opened with the broker */
};

/**
 * Reads keys and settings, recovers the outbox and starts to connect.
 *
 * A node with blank keys or settings says on the console that it is not provisioned and works
 * on: send() then discards each frame. It first seals it if it has the keys, so that cost
 * reports hold.
 *
 * It does not wait, unless an earlier application's frames lie past `outbox_bytes`. It then
 * delivers all frames first, however long that takes. Leave that FRAM alone until it returns.
 *
 * @param config NULL for the defaults.
 * @retval 0 Ready.
 * @retval -EINVAL outbox_bytes is under 4 kB or past the end of FRAM, or the uplink is open.
 * @retval -EIO The network interface failed.
 */
int fulmine_uplink_init(const struct fulmine_uplink_config *config);

/** Whether the node has the keys and settings to reach a gateway. Valid after init(). */
bool fulmine_uplink_provisioned(void);

/**
 * Encrypts a payload into the outbox. The buffer is the caller's again on return.
 *
 * At full speed it waits for room. In real time it never waits: a frame that does not fit is
 * counted as lost and leaves a gap in the sequence.
 *
 * @param kind An uplink kind, 0 to 127.
 * @retval 0 Accepted.
 * @retval -ENOSPC The outbox is full.
 * @retval -EMSGSIZE Longer than FULMINE_UPLINK_MAX_PAYLOAD or than the whole outbox.
 * @retval -EINVAL A downlink kind, or init() has not succeeded.
 * @retval -ENOMEM The application has left the cipher no room in L1.
 * @retval -errno Any other error of fulmine_cipher_xts_begin() or _update().
 */
int fulmine_uplink_send(uint8_t kind, const void *payload, size_t length);

/** As fulmine_uplink_send(), for a payload made of @p count pieces, such as a header and pixels. */
int fulmine_uplink_sendv(uint8_t kind, const struct fulmine_piece *pieces, size_t count);

/** Has the network served for @p duration_ms, asleep when idle. With 0, only what is due. */
void fulmine_uplink_poll(uint32_t duration_ms);

/**
 * For a port's own waits: does what is due, and returns the milliseconds that may pass before the
 * next call if the network stays quiet. Harmless before init().
 */
uint32_t fulmine_uplink_serve(void);

/**
 * Waits until the gateway has acknowledged every frame.
 *
 * @retval 0 The outbox is empty, or the node is not provisioned.
 * @retval -ETIMEDOUT Frames remain, and stay in FRAM.
 */
int fulmine_uplink_flush(uint32_t timeout_ms);

/** Flushes, disconnects and prints the counters on the console. Returns as flush() does. */
int fulmine_uplink_close(uint32_t timeout_ms);

struct fulmine_uplink_counters fulmine_uplink_get_counters(void);

#ifdef __cplusplus
}
#endif

#endif /* FULMINE_UPLINK_H_ */
