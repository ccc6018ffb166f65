/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The TLS socket under Zephyr's MQTT library, as its custom transport.
 *
 * The library's own TLS transport wants each message whole in RAM and blocks until it is sent.
 * This one queues what the library writes, and pulls a message's payload piece by piece as the
 * socket takes it, so a frame may be larger than RAM and a slow broker stalls no sensor.
 */

#ifndef FULMINE_PORTS_ZEPHYR_SOCKET_H_
#define FULMINE_PORTS_ZEPHYR_SOCKET_H_

#include <stdbool.h>

#include <zephyr/net/socket.h>

#include <fulmine/port/transport.h>

/* Registers the credentials. 0, or -EINVAL if they or the address are unusable. */
int fulmine_socket_configure(const struct fulmine_transport_config *config);

void fulmine_socket_unconfigure(void);

/* Sends what is queued. 0 once nothing is left, -EAGAIN if the socket is full, else -errno. */
int fulmine_socket_flush(void);

/* Whether the queue has room for a packet without payload, such as a PUBACK. */
bool fulmine_socket_has_room(void);

/* Bytes that the socket has given since boot, as a sign of life. */
uint32_t fulmine_socket_received(void);

/* What to sleep for: input and, if something is queued, room for it. */
struct zsock_pollfd fulmine_socket_events(void);

#endif /* FULMINE_PORTS_ZEPHYR_SOCKET_H_ */
