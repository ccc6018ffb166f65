/* SPDX-License-Identifier: Apache-2.0 */

/* One TCP connection on lwIP. No call waits. */

#ifndef NET_H_
#define NET_H_

#include <stddef.h>
#include <stdint.h>

/** What a read or write gives once the connection has ended. Otherwise they count bytes, from 0. */
#define NET_CLOSED (-1)

/** Brings the interface up and notes the peer. Gives 0, -EINVAL for a bad address, or -EIO. */
int net_start(const char *address, uint16_t port);

/** Takes in packets and runs lwIP's timers. */
void net_poll(void);

/** Milliseconds until net_poll() has a timer to run. */
uint32_t net_idle_ms(void);

/** Starts to connect. Bytes may be written at once; a failure shows as NET_CLOSED. */
void net_connect(void);

int net_read(uint8_t *data, size_t length);
int net_write(const uint8_t *data, size_t length);

/** Sends what was written. */
void net_push(void);

/** Ends the connection, if there is one, with a reset. */
void net_abort(void);

/** Ends the connection after what was written. */
void net_close(void);

/** For ports and jitter, not for keys. */
uint32_t net_random(void);

#endif /* NET_H_ */
