/* SPDX-License-Identifier: Apache-2.0 */

#include "tls.h"

#include <errno.h>

#include <fulmine/port/board.h>
#include <mbedtls/ecp.h>
#include <mbedtls/hmac_drbg.h>
#include <mbedtls/ssl.h>

#include "net.h"

/* A slice of a handshake, in Mbed TLS's basic operations; a P-256 multiplication has some 3,300. */
#define SLICE_OPERATIONS 500

static mbedtls_hmac_drbg_context generator;
static mbedtls_x509_crt ca;
static mbedtls_x509_crt certificate;
static mbedtls_pk_context key;
static mbedtls_ssl_config settings;
static mbedtls_ssl_context session;

static int gather_entropy(void *context, unsigned char *out, size_t length)
{
	(void)context;
	fulmine_board_entropy(out, length);
	return 0;
}

static int send_bytes(void *context, const unsigned char *data, size_t length)
{
	int count = net_write(data, length);

	(void)context;
	if (count == NET_CLOSED) {
		return MBEDTLS_ERR_SSL_CONN_EOF;
	}
	return count > 0 ? count : MBEDTLS_ERR_SSL_WANT_WRITE;
}

static int receive_bytes(void *context, unsigned char *data, size_t length)
{
	int count = net_read(data, length);

	(void)context;
	if (count == NET_CLOSED) {
		return MBEDTLS_ERR_SSL_CONN_EOF;
	}
	return count > 0 ? count : MBEDTLS_ERR_SSL_WANT_READ;
}

int tls_start(const struct fulmine_transport_config *config)
{
	mbedtls_hmac_drbg_init(&generator);
	mbedtls_x509_crt_init(&ca);
	mbedtls_x509_crt_init(&certificate);
	mbedtls_pk_init(&key);
	mbedtls_ssl_config_init(&settings);
	mbedtls_ssl_init(&session);

	if (mbedtls_hmac_drbg_seed(&generator, mbedtls_md_info_from_type(MBEDTLS_MD_SHA256),
				   gather_entropy, NULL, NULL, 0) != 0) {
		return -ENOMEM;
	}
	if (mbedtls_x509_crt_parse_der_nocopy(&ca, config->ca, config->ca_length) != 0 ||
	    mbedtls_x509_crt_parse_der_nocopy(&certificate, config->certificate,
					      config->certificate_length) != 0 ||
	    mbedtls_pk_parse_key(&key, config->key, config->key_length, NULL, 0,
				 mbedtls_hmac_drbg_random, &generator) != 0) {
		return -EINVAL;
	}
	mbedtls_ssl_config_defaults(&settings, MBEDTLS_SSL_IS_CLIENT, MBEDTLS_SSL_TRANSPORT_STREAM,
				    MBEDTLS_SSL_PRESET_DEFAULT);
	mbedtls_ssl_conf_authmode(&settings, MBEDTLS_SSL_VERIFY_REQUIRED);
	mbedtls_ssl_conf_ca_chain(&settings, &ca, NULL);
	mbedtls_ssl_conf_rng(&settings, mbedtls_hmac_drbg_random, &generator);
	mbedtls_ssl_conf_max_frag_len(&settings, MBEDTLS_SSL_MAX_FRAG_LEN_4096);
	if (mbedtls_ssl_conf_own_cert(&settings, &certificate, &key) != 0 ||
	    mbedtls_ssl_setup(&session, &settings) != 0) {
		return -ENOMEM;
	}
	mbedtls_ssl_set_bio(&session, NULL, send_bytes, receive_bytes, NULL);
	/* At full speed the sensors wait, so slices would only add to the cost. */
	mbedtls_ecp_set_max_ops(fulmine_board_full_speed() ? 0 : SLICE_OPERATIONS);
	return mbedtls_ssl_set_hostname(&session, config->broker_name) == 0 ? 0 : -EINVAL;
}

void tls_stop(void)
{
	mbedtls_ssl_free(&session);
	mbedtls_ssl_config_free(&settings);
	mbedtls_pk_free(&key);
	mbedtls_x509_crt_free(&certificate);
	mbedtls_x509_crt_free(&ca);
	mbedtls_hmac_drbg_free(&generator);
}

int tls_begin(void)
{
	/* A seed makes the board's entropy repeat, but never its stream: no two runs share a key.
	 */
	uint64_t stream = fulmine_board_stream();
	int error = mbedtls_hmac_drbg_reseed(&generator, (const unsigned char *)&stream,
					     sizeof(stream));

	return error != 0 ? error : mbedtls_ssl_session_reset(&session);
}

static bool would_wait(int result)
{
	return result == MBEDTLS_ERR_SSL_WANT_READ || result == MBEDTLS_ERR_SSL_WANT_WRITE;
}

int tls_handshake(void)
{
	int result = mbedtls_ssl_handshake(&session);

	if (result == MBEDTLS_ERR_SSL_CRYPTO_IN_PROGRESS) {
		return TLS_COMPUTING;
	}
	if (would_wait(result)) {
		return TLS_WAITING;
	}
	return result == 0 ? TLS_OPEN : result;
}

int tls_read(uint8_t *data, size_t length)
{
	int result = mbedtls_ssl_read(&session, data, length);

	if (result == 0) {
		return MBEDTLS_ERR_SSL_CONN_EOF;
	}
	return would_wait(result) ? 0 : result;
}

int tls_write(const uint8_t *data, size_t length)
{
	int result = mbedtls_ssl_write(&session, data, length);

	return would_wait(result) ? 0 : result;
}

void tls_close(void)
{
	mbedtls_ssl_close_notify(&session);
}

const char *tls_explain(int error)
{
	switch (error) {
	case MBEDTLS_ERR_SSL_CONN_EOF:
	case MBEDTLS_ERR_SSL_PEER_CLOSE_NOTIFY:
		return "the connection was refused or closed";
	case MBEDTLS_ERR_X509_CERT_VERIFY_FAILED:
		return mbedtls_ssl_get_verify_result(&session) == MBEDTLS_X509_BADCERT_CN_MISMATCH
			       ? "the broker's certificate is for another name"
			       : "the broker's certificate is not from this node's CA";
	case MBEDTLS_ERR_SSL_FATAL_ALERT_MESSAGE:
		return "the broker refused this node's certificate or cipher suite";
	case MBEDTLS_ERR_SSL_ALLOC_FAILED:
	case MBEDTLS_ERR_MPI_ALLOC_FAILED:
	case MBEDTLS_ERR_ECP_ALLOC_FAILED:
		return "the heap is too small for TLS";
	default:
		return "TLS failed";
	}
}
