/* SPDX-License-Identifier: Apache-2.0 */

#include <errno.h>
#include <string.h>

#include <mbedtls/pk.h>
#include <mbedtls/ssl_ciphersuites.h>
#include <mbedtls/x509_crt.h>
#include <zephyr/net/mqtt.h>
#include <zephyr/net/socket.h>
#include <zephyr/net/tls_credentials.h>
#include <zephyr/random/random.h>

#include "socket.h"

/* Enough for CONNECT, SUBSCRIBE or a PUBLISH header, and some dozens of PUBACKs. */
#define PACKETS_SIZE 256
#define PUBACK_SIZE  4

/* HWCRYPT has only AES-128, and a broker that may choose takes another cipher. */
static const int suite = MBEDTLS_TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256;

static const sec_tag_t tag = CONFIG_FULMINE_UPLINK_SEC_TAG;
static const struct fulmine_transport_config *config;
static struct sockaddr_in broker;
static int sock = -1;
static uint32_t bytes_received;

static struct {
	/* One TLS record. Mbed TLS must be offered the same bytes until it has taken them. */
	uint8_t record[CONFIG_MBEDTLS_SSL_MAX_CONTENT_LEN];
	size_t record_length;
	size_t record_sent;
	/* The payload that is still to be pulled. It goes before any later packet. */
	size_t payload_offset;
	size_t payload_length;
	uint8_t packets[PACKETS_SIZE];
	size_t packets_length;
} out;

static int random_bytes(void *unused, unsigned char *bytes, size_t length)
{
	ARG_UNUSED(unused);
	return sys_csrand_get(bytes, length);
}

/* Zephyr parses credentials only when it connects, where a bad one looks like a network fault. */
static bool credentials_parse(void)
{
	mbedtls_x509_crt chain;
	mbedtls_pk_context key;

	mbedtls_x509_crt_init(&chain);
	mbedtls_pk_init(&key);
	bool good = mbedtls_x509_crt_parse_der_nocopy(&chain, config->ca, config->ca_length) == 0 &&
		    mbedtls_x509_crt_parse_der_nocopy(&chain, config->certificate,
						      config->certificate_length) == 0 &&
		    mbedtls_pk_parse_key(&key, config->key, config->key_length, NULL, 0,
					 random_bytes, NULL) == 0;

	mbedtls_pk_free(&key);
	mbedtls_x509_crt_free(&chain);
	return good;
}

int fulmine_socket_configure(const struct fulmine_transport_config *new_config)
{
	config = new_config;
	broker.sin_family = AF_INET;
	broker.sin_port = htons(config->broker_port);
	if (zsock_inet_pton(AF_INET, config->broker_address, &broker.sin_addr) != 1 ||
	    !credentials_parse()) {
		return -EINVAL;
	}
	if (tls_credential_add(tag, TLS_CREDENTIAL_CA_CERTIFICATE, config->ca, config->ca_length) ||
	    tls_credential_add(tag, TLS_CREDENTIAL_PUBLIC_CERTIFICATE, config->certificate,
			       config->certificate_length) ||
	    tls_credential_add(tag, TLS_CREDENTIAL_PRIVATE_KEY, config->key, config->key_length)) {
		fulmine_socket_unconfigure();
		return -EINVAL;
	}
	return 0;
}

void fulmine_socket_unconfigure(void)
{
	(void)tls_credential_delete(tag, TLS_CREDENTIAL_CA_CERTIFICATE);
	(void)tls_credential_delete(tag, TLS_CREDENTIAL_PUBLIC_CERTIFICATE);
	(void)tls_credential_delete(tag, TLS_CREDENTIAL_PRIVATE_KEY);
}

static int set_option(int level, int name, int value)
{
	return zsock_setsockopt(sock, level, name, &value, sizeof(value));
}

int mqtt_client_custom_transport_disconnect(struct mqtt_client *client)
{
	ARG_UNUSED(client);

	/* Such as DISCONNECT. The uplink no longer answers for a payload that is under way. */
	if (out.payload_offset == out.payload_length && out.packets_length > 0) {
		(void)fulmine_socket_flush();
	}

	/* Closing sends a TLS alert, which must not wait for a broker that has stopped reading. */
	(void)zsock_fcntl(sock, ZVFS_F_SETFL, ZVFS_O_NONBLOCK);
	(void)zsock_close(sock);
	sock = -1;
	memset(&out, 0, sizeof(out));
	return 0;
}

int mqtt_client_custom_transport_connect(struct mqtt_client *client)
{
	sock = zsock_socket(AF_INET, SOCK_STREAM, IPPROTO_TLS_1_2);
	if (sock < 0) {
		return -errno;
	}
	if (zsock_setsockopt(sock, SOL_TLS, TLS_SEC_TAG_LIST, &tag, sizeof(tag)) ||
	    zsock_setsockopt(sock, SOL_TLS, TLS_HOSTNAME, config->broker_name,
			     strlen(config->broker_name) + 1) ||
	    set_option(SOL_TLS, TLS_CIPHERSUITE_LIST, suite) ||
	    set_option(SOL_TLS, TLS_PEER_VERIFY, TLS_PEER_VERIFY_REQUIRED) ||
	    set_option(SOL_TLS, TLS_CERT_NOCOPY, TLS_CERT_NOCOPY_OPTIONAL) ||
	    set_option(IPPROTO_TCP, TCP_NODELAY, 1) ||
	    zsock_connect(sock, (struct sockaddr *)&broker, sizeof(broker))) {
		int error = -errno;

		mqtt_client_custom_transport_disconnect(client);
		return error;
	}
	return 0;
}

int mqtt_client_custom_transport_read(struct mqtt_client *client, uint8_t *data, uint32_t length,
				      bool block)
{
	ARG_UNUSED(client);
	ssize_t count = zsock_recv(sock, data, length, block ? 0 : ZSOCK_MSG_DONTWAIT);

	if (count < 0) {
		return -errno;
	}
	bytes_received += count;
	return count;
}

int mqtt_client_custom_transport_write(struct mqtt_client *client, const uint8_t *data,
				       uint32_t length)
{
	ARG_UNUSED(client);
	if (length > sizeof(out.packets) - out.packets_length) {
		return -ENOBUFS;
	}
	memcpy(out.packets + out.packets_length, data, length);
	out.packets_length += length;
	return 0;
}

/* Only mqtt_publish() comes here, after a complete flush, with a header and a payload's length. */
int mqtt_client_custom_transport_write_msg(struct mqtt_client *client, const struct msghdr *message)
{
	const struct iovec *header = &message->msg_iov[0];

	ARG_UNUSED(client);
	memcpy(out.record, header->iov_base, header->iov_len);
	out.payload_length = message->msg_iov[1].iov_len;
	out.payload_offset = MIN(out.payload_length, sizeof(out.record) - header->iov_len);
	config->read(0, out.record + header->iov_len, out.payload_offset);
	out.record_length = header->iov_len + out.payload_offset;
	out.record_sent = 0;
	return 0;
}

static bool fill_record(void)
{
	out.record_sent = 0;
	if (out.payload_offset < out.payload_length) {
		out.record_length =
			MIN(out.payload_length - out.payload_offset, sizeof(out.record));
		config->read(out.payload_offset, out.record, out.record_length);
		out.payload_offset += out.record_length;
	} else {
		memcpy(out.record, out.packets, out.packets_length);
		out.record_length = out.packets_length;
		out.packets_length = 0;
	}
	return out.record_length > 0;
}

int fulmine_socket_flush(void)
{
	while (out.record_sent < out.record_length || fill_record()) {
		ssize_t count = zsock_send(sock, out.record + out.record_sent,
					   out.record_length - out.record_sent, ZSOCK_MSG_DONTWAIT);

		if (count < 0) {
			return -errno;
		}
		out.record_sent += count;
	}
	return 0;
}

bool fulmine_socket_has_room(void)
{
	return out.packets_length + 2 * PUBACK_SIZE <= sizeof(out.packets);
}

uint32_t fulmine_socket_received(void)
{
	return bytes_received;
}

struct zsock_pollfd fulmine_socket_events(void)
{
	bool queued = out.record_sent < out.record_length || out.packets_length > 0;

	return (struct zsock_pollfd){
		.fd = sock,
		.events = (fulmine_socket_has_room() ? ZSOCK_POLLIN : 0) |
			  (queued ? ZSOCK_POLLOUT : 0),
	};
}
