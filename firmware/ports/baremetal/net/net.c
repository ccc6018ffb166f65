/* SPDX-License-Identifier: Apache-2.0 */

#include "net.h"

#include <errno.h>
#include <stdbool.h>
#include <string.h>

#include <fulmine/port/board.h>
#include <fulmine/port/transport.h>
#include <lwip/init.h>
#include <lwip/sys.h>
#include <lwip/tcp.h>
#include <lwip/timeouts.h>
#include <netif/ethernet.h>

#include "virtio_net.h"

/* libslirp's network. */
static const ip4_addr_t own_address = IPADDR4_INIT_BYTES(10, 0, 2, 15);
static const ip4_addr_t netmask = IPADDR4_INIT_BYTES(255, 255, 255, 0);
static const ip4_addr_t router = IPADDR4_INIT_BYTES(10, 0, 2, 2);

#define FIRST_DYNAMIC_PORT 49152u

static struct netif interface;
static ip4_addr_t peer_address;
static uint16_t peer_port;

static struct {
	struct tcp_pcb *pcb; /* NULL once lwIP has freed it */
	bool finished;       /* the peer has sent its last byte */
	size_t held;
	uint8_t received[TCP_WND]; /* the window opens only as this is read, so it cannot overflow
				    */
} connection;

u32_t sys_now(void)
{
	return (u32_t)(fulmine_transport_now_us() / 1000);
}

uint32_t net_random(void)
{
	uint32_t word;

	/* A seeded board repeats its entropy after a reset, while the peer remembers old ports. */
	fulmine_board_entropy(&word, sizeof(word));
	return word ^ (uint32_t)fulmine_board_stream();
}

int net_start(const char *address, uint16_t port)
{
	if (!ip4addr_aton(address, &peer_address)) {
		return -EINVAL;
	}
	peer_port = port;
	if (netif_is_up(&interface)) {
		return 0;
	}
	lwip_init();
	if (!netif_add(&interface, &own_address, &netmask, &router, NULL, virtio_net_init,
		       ethernet_input)) {
		return -EIO;
	}
	netif_set_default(&interface);
	netif_set_up(&interface);
	return 0;
}

void net_poll(void)
{
	virtio_net_poll(&interface);
	sys_check_timeouts();
}

uint32_t net_idle_ms(void)
{
	return sys_timeouts_sleeptime();
}

static err_t on_received(void *context, struct tcp_pcb *pcb, struct pbuf *data, err_t error)
{
	LWIP_UNUSED_ARG(context);
	LWIP_UNUSED_ARG(pcb);
	LWIP_UNUSED_ARG(error);
	if (data == NULL) {
		connection.finished = true;
		return ERR_OK;
	}
	connection.held += pbuf_copy_partial(data, connection.received + connection.held,
					     sizeof(connection.received) - connection.held, 0);
	pbuf_free(data);
	return ERR_OK;
}

static void on_error(void *context, err_t error)
{
	LWIP_UNUSED_ARG(context);
	LWIP_UNUSED_ARG(error);
	connection.pcb = NULL;
}

void net_connect(void)
{
	uint16_t own_port = FIRST_DYNAMIC_PORT + net_random() % (65536 - FIRST_DYNAMIC_PORT);

	connection.finished = false;
	connection.held = 0;
	connection.pcb = tcp_new();
	if (connection.pcb == NULL) {
		return;
	}
	tcp_recv(connection.pcb, on_received);
	tcp_err(connection.pcb, on_error);
	tcp_nagle_disable(connection.pcb);
	if (tcp_bind(connection.pcb, IP4_ADDR_ANY, own_port) != ERR_OK ||
	    tcp_connect(connection.pcb, &peer_address, peer_port, NULL) != ERR_OK) {
		net_abort();
	}
}

int net_read(uint8_t *data, size_t length)
{
	size_t count = LWIP_MIN(length, connection.held);

	if (count == 0) {
		return connection.pcb == NULL || connection.finished ? NET_CLOSED : 0;
	}
	memcpy(data, connection.received, count);
	connection.held -= count;
	memmove(connection.received, connection.received + count, connection.held);
	if (connection.pcb != NULL) {
		tcp_recved(connection.pcb, count);
	}
	return (int)count;
}

int net_write(const uint8_t *data, size_t length)
{
	if (connection.pcb == NULL) {
		return NET_CLOSED;
	}

	size_t count = LWIP_MIN(length, tcp_sndbuf(connection.pcb));

	switch (tcp_write(connection.pcb, data, count, TCP_WRITE_FLAG_COPY)) {
	case ERR_OK:
		return (int)count;
	case ERR_MEM:
		return 0;
	default:
		return NET_CLOSED;
	}
}

void net_push(void)
{
	if (connection.pcb != NULL) {
		tcp_output(connection.pcb);
	}
}

void net_abort(void)
{
	if (connection.pcb != NULL) {
		tcp_abort(connection.pcb);
	}
}

void net_close(void)
{
	struct tcp_pcb *pcb = connection.pcb;

	if (pcb == NULL) {
		return;
	}
	connection.pcb = NULL;
	tcp_recv(pcb, NULL);
	tcp_err(pcb, NULL);
	if (tcp_close(pcb) != ERR_OK) {
		tcp_abort(pcb);
	}
}
