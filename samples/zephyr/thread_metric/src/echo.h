/* SPDX-License-Identifier: Apache-2.0 */

/* The UDP server. Its calls give 0 or -errno. */

#ifndef ECHO_H_
#define ECHO_H_

#include <zephyr/device.h>

#define ECHO_KEY_SIZE 32

/** Greets the client on the host's loopback, since the board cannot be called from outside. */
int echo_open(uint16_t port);

/** Chooses what decrypts and encrypts. With NULL, a message goes back as it came. */
int echo_use(const struct device *cipher, const uint8_t key[ECHO_KEY_SIZE]);

/** Answers one message. The client then sends the next. */
int echo_serve(void);

/** Waits until the next message has come. */
int echo_await(void);

#endif /* ECHO_H_ */
