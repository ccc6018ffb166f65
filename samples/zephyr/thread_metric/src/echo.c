/* SPDX-License-Identifier: Apache-2.0 */

#include "echo.h"

#include <errno.h>

#include <zephyr/net/socket.h>

#include <fulmine/drivers/crypto.h>

#define MESSAGE_SIZE 80
#define PATIENCE_MS  30000

static int sock;
static const struct device *engine;
static struct cipher_ctx opening;
static struct cipher_ctx sealing;

int echo_open(uint16_t port)
{
	struct sockaddr_in client = {.sin_family = AF_INET, .sin_port = htons(port)};

	zsock_inet_pton(AF_INET, CONFIG_NET_CONFIG_MY_IPV4_GW, &client.sin_addr);
	sock = zsock_socket(AF_INET, SOCK_DGRAM, IPPROTO_UDP);
	if (sock < 0 || zsock_connect(sock, (struct sockaddr *)&client, sizeof(client)) < 0 ||
	    zsock_send(sock, "hello", 5, 0) < 0) {
		return -errno;
	}
	return echo_await();
}

static int begin(struct cipher_ctx *session, const uint8_t *key, enum cipher_op op)
{
	*session = (struct cipher_ctx){
		.key.bit_stream = key,
		.keylen = ECHO_KEY_SIZE,
		.flags = CAP_RAW_KEY | CAP_INPLACE_OPS | CAP_SYNC_OPS,
	};
	return cipher_begin_session(engine, session, CRYPTO_CIPHER_ALGO_AES, CRYPTO_CIPHER_MODE_ECB,
				    op);
}

int echo_use(const struct device *cipher, const uint8_t key[ECHO_KEY_SIZE])
{
	if (engine != NULL) {
		cipher_free_session(engine, &opening);
		cipher_free_session(engine, &sealing);
	}
	engine = cipher;
	if (engine == NULL) {
		return 0;
	}

	int error = begin(&opening, key, CRYPTO_CIPHER_OP_DECRYPT);

	return error != 0 ? error : begin(&sealing, key, CRYPTO_CIPHER_OP_ENCRYPT);
}

/* A valid message's bytes add up to 0, and its answer is its complement. */
static int answer(uint8_t message[MESSAGE_SIZE])
{
	struct cipher_pkt packet = {.in_buf = message, .in_len = MESSAGE_SIZE};
	int error = fulmine_ecb_bulk_op(&opening, &packet);
	uint8_t sum = 0;

	if (error != 0) {
		return error;
	}
	for (size_t i = 0; i < MESSAGE_SIZE; i++) {
		sum += message[i];
		message[i] = ~message[i];
	}
	return sum == 0 ? fulmine_ecb_bulk_op(&sealing, &packet) : -EBADMSG;
}

int echo_await(void)
{
	struct zsock_pollfd readable = {.fd = sock, .events = ZSOCK_POLLIN};

	return zsock_poll(&readable, 1, PATIENCE_MS) == 1 ? 0 : -ETIMEDOUT;
}

int echo_serve(void)
{
	uint8_t message[MESSAGE_SIZE] __aligned(4);

	if (zsock_recv(sock, message, sizeof(message), ZSOCK_MSG_DONTWAIT) != sizeof(message)) {
		return -EBADMSG;
	}

	int error = engine != NULL ? answer(message) : 0;

	if (error == 0 && zsock_send(sock, message, sizeof(message), 0) < 0) {
		error = -errno;
	}
	return error;
}
