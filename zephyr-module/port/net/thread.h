/* SPDX-License-Identifier: Apache-2.0 */

/* Between the uplink's thread and the session that it serves. All calls need the uplink's lock. */

#ifndef FULMINE_PORTS_ZEPHYR_THREAD_H_
#define FULMINE_PORTS_ZEPHYR_THREAD_H_

#include <zephyr/net/socket.h>

/* Starts the thread, unless it runs. 0, or -EIO if no eventfd is left. */
int fulmine_thread_start(void);

/* Returns once the thread is not sleeping on the socket, which may then be used or closed. */
void fulmine_thread_recall(void);

/*
 * The session's part: says what on its socket is to end the thread's sleep, and returns the
 * time-out for zsock_poll(), given that the uplink has work in @p due_ms.
 */
int fulmine_session_watch(struct zsock_pollfd *watched, uint32_t due_ms);

#endif /* FULMINE_PORTS_ZEPHYR_THREAD_H_ */
