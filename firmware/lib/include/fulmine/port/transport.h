/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * @brief What the uplink needs from an OS: an MQTT session over TLS, and a clock.
 *
 * The transport pulls each message from the uplink in pieces, so a frame never has to fit in RAM.
 * It promises no delivery: the uplink resends whatever the gateway does not acknowledge. The
 * callbacks run only inside fulmine_transport_poll().
 *
 * A port without threads leaves it to the uplink's calls to serve the network. One with threads
 * has one of them call fulmine_uplink_serve() with the lock held, from start() to stop().
 */

#ifndef FULMINE_PORT_TRANSPORT_H_
#define FULMINE_PORT_TRANSPORT_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The longest message that a node takes: FULMINE_DOWNLINK_MAX_PAYLOAD, header and tag. */
#define FULMINE_TRANSPORT_MAX_MESSAGE (4096u + 48u)

/** It and all that it points to stay valid until fulmine_transport_stop(). */
struct fulmine_transport_config {
	const char *client_id;
	const char *up_topic;       /**< publish here, QoS 1 */
	const char *down_topic;     /**< subscribe here, QoS 1, in a clean session */
	const char *broker_address; /**< dotted IPv4 */
	uint16_t broker_port;
	const char *broker_name; /**< must be in the broker's certificate */
	const uint8_t *ca;       /**< DER, as are the certificate and the key */
	size_t ca_length;
	const uint8_t *certificate;
	size_t certificate_length;
	const uint8_t *key;
	size_t key_length;

	/** A session is open and subscribed. Any message of an earlier session is abandoned. */
	void (*connected)(void);
	/** The length of the next message to publish, or 0 for none. It ends the one before. */
	size_t (*next)(void);
	/** Copies a piece of the message that next() announced. */
	void (*read)(size_t offset, uint8_t *piece, size_t length);
	/** A downlink message, which may be overwritten; (NULL, 0) for one that was too long. */
	void (*received)(uint8_t *message, size_t length);
};

/** Guards the whole uplink, and is held around the calls below. */
void fulmine_transport_lock(void);
void fulmine_transport_unlock(void);

/** Whether another thread than the caller's serves the uplink. */
bool fulmine_transport_is_served_elsewhere(void);

/** Has that thread serve it soon. */
void fulmine_transport_wake(void);

/** The OS's name for status frames, such as "baremetal". */
const char *fulmine_transport_os(void);

/** Microseconds since boot on the OS's timer. */
uint64_t fulmine_transport_now_us(void);

/**
 * Prepares to connect, without waiting.
 *
 * @retval 0 Done.
 * @retval -EINVAL The address, a certificate or the key is unusable.
 * @retval -EIO There is no network interface.
 */
int fulmine_transport_start(const struct fulmine_transport_config *config);

/**
 * Does what is due: connects with jittered back-off, keeps alive, receives, and publishes until
 * next() has no more or the link takes no more.
 */
void fulmine_transport_poll(void);

/**
 * Sleeps until poll() may have work or, if another thread serves the uplink, until it has done so.
 * It sleeps at most @p timeout_ms, perhaps less, and without the lock. Also before start().
 */
void fulmine_transport_wait(uint32_t timeout_ms);

/**
 * The node was restored from a snapshot, so its TLS state may be in use elsewhere: drops the
 * session without encrypting another byte, reseeds the random generator and connects anew.
 */
void fulmine_transport_restart(void);

/** Ends the session and frees what start() took. */
void fulmine_transport_stop(void);

#ifdef __cplusplus
}
#endif

#endif /* FULMINE_PORT_TRANSPORT_H_ */
