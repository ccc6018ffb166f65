/* SPDX-License-Identifier: Apache-2.0 */

/* Mutual TLS over the connection of net.h. No call waits. Negative results are Mbed TLS's. */

#ifndef TLS_H_
#define TLS_H_

#include <fulmine/port/transport.h>

enum tls_progress {
	TLS_OPEN,
	TLS_WAITING,   /* for the peer */
	TLS_COMPUTING, /* call again soon */
};

/** Parses the credentials. Gives 0, -EINVAL or -ENOMEM; tls_stop() is due in each case. */
int tls_start(const struct fulmine_transport_config *config);
void tls_stop(void);

/** Forgets the last session and mixes fresh entropy into the random generator. */
int tls_begin(void);

/** Gives an enum tls_progress, or an error. */
int tls_handshake(void);

/** Both count bytes. A write that gives 0 must be repeated with the same bytes. */
int tls_read(uint8_t *data, size_t length);
int tls_write(const uint8_t *data, size_t length);

/** Tells the peer that the session ends. */
void tls_close(void);

/** What an error means for a user. */
const char *tls_explain(int error);

#endif /* TLS_H_ */
