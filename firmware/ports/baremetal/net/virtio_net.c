/* SPDX-License-Identifier: Apache-2.0 */

/* Nothing is copied: each packet is one descriptor, with virtio's header in lwIP's padding. */

#include "virtio_net.h"

#include <stdbool.h>
#include <string.h>

#include <fulmine/regs/map.h>
#include <lwip/etharp.h>

enum reg {
	MAGIC = 0x00,
	VERSION = 0x04,
	DEVICE_ID = 0x08,
	DEVICE_FEATURES = 0x10,
	DEVICE_FEATURES_SEL = 0x14,
	DRIVER_FEATURES = 0x20,
	DRIVER_FEATURES_SEL = 0x24,
	QUEUE_SEL = 0x30,
	QUEUE_SIZE_MAX = 0x34,
	QUEUE_SIZE = 0x38,
	QUEUE_READY = 0x44,
	QUEUE_NOTIFY = 0x50,
	INTERRUPT_STATUS = 0x60,
	INTERRUPT_ACK = 0x64,
	STATUS = 0x70,
	QUEUE_DESC = 0x80,
	QUEUE_DRIVER = 0x90,
	QUEUE_DEVICE = 0xa0,
	CONFIG_MAC = 0x100,
};

#define REG(offset) (*(volatile uint32_t *)(FULMINE_VIRTIO_BASE + (offset)))

#define MAGIC_VALUE    0x74726976u /* "virt" */
#define VERSION_MODERN 2u
#define DEVICE_NET     1u

#define STATUS_ACKNOWLEDGE 1u
#define STATUS_DRIVER      2u
#define STATUS_DRIVER_OK   4u
#define STATUS_FEATURES_OK 8u

#define FEATURE_MAC            (1u << 5)
#define FEATURE_HIGH_VERSION_1 1u /* bit 32 */

#define DESC_WRITE         2u
#define AVAIL_NO_INTERRUPT 1u
#define USED_NO_NOTIFY     1u

#define HEADER_BYTES 12
#define ALIGN_BYTES  (ETH_PAD_SIZE - HEADER_BYTES)
#define MTU          1500
#define RING_SIZE    32
#define RX_BUFFERS   6

struct queue {
	struct {
		uint64_t address;
		uint32_t length;
		uint16_t flags;
		uint16_t next;
	} descriptors[RING_SIZE] __attribute__((aligned(16)));
	struct {
		uint16_t flags;
		uint16_t index;
		uint16_t ring[RING_SIZE];
		uint16_t used_event;
	} available;
	struct {
		uint16_t flags;
		uint16_t index;
		struct {
			uint32_t id;
			uint32_t length;
		} ring[RING_SIZE];
		uint16_t available_event;
	} used;
	uint16_t taken; /* how far the driver has read the used ring */
};

enum queue_index {
	RX,
	TX,
};

static volatile struct queue queues[2];
static uint8_t rx_buffers[RX_BUFFERS][SIZEOF_ETH_HDR + MTU] __attribute__((aligned(4)));
static struct pbuf *tx_packets[RING_SIZE];

static void fence(void)
{
	__asm__ volatile("fence" ::: "memory");
}

static void offer(volatile struct queue *queue, uint16_t id, void *data, size_t length,
		  uint16_t flags)
{
	queue->descriptors[id].address = (uintptr_t)data;
	queue->descriptors[id].length = length;
	queue->descriptors[id].flags = flags;
	queue->available.ring[queue->available.index % RING_SIZE] = id;
	fence();
	queue->available.index++;
	fence();
}

static void notify(enum queue_index index)
{
	if (!(queues[index].used.flags & USED_NO_NOTIFY)) {
		REG(QUEUE_NOTIFY) = index;
	}
}

static bool take(volatile struct queue *queue, uint32_t *id, uint32_t *length)
{
	if (queue->taken == queue->used.index) {
		return false;
	}
	fence();
	*id = queue->used.ring[queue->taken % RING_SIZE].id;
	*length = queue->used.ring[queue->taken % RING_SIZE].length;
	queue->taken++;
	return true;
}

static void offer_rx_buffer(uint16_t id)
{
	offer(&queues[RX], id, rx_buffers[id] + ALIGN_BYTES, sizeof(rx_buffers[id]) - ALIGN_BYTES,
	      DESC_WRITE);
}

static void free_sent_packets(void)
{
	uint32_t id, length;

	while (take(&queues[TX], &id, &length)) {
		pbuf_free(tx_packets[id]);
		tx_packets[id] = NULL;
	}
}

static err_t transmit(struct netif *netif, struct pbuf *packet)
{
	uint16_t id = queues[TX].available.index % RING_SIZE;

	LWIP_UNUSED_ARG(netif);
	LWIP_ASSERT("LWIP_NETIF_TX_SINGLE_PBUF gives whole packets", packet->next == NULL);
	free_sent_packets();
	if (tx_packets[id] != NULL) {
		return ERR_MEM;
	}
	pbuf_ref(packet);
	tx_packets[id] = packet;
	memset(packet->payload, 0, ETH_PAD_SIZE);
	offer(&queues[TX], id, (uint8_t *)packet->payload + ALIGN_BYTES, packet->len - ALIGN_BYTES,
	      0);
	notify(TX);
	return ERR_OK;
}

void virtio_net_poll(struct netif *netif)
{
	uint32_t id, length;
	bool received = false;

	/* First, so that a packet which arrives during the loop raises the line again. */
	REG(INTERRUPT_ACK) = REG(INTERRUPT_STATUS);
	free_sent_packets();
	while (take(&queues[RX], &id, &length)) {
		struct pbuf *packet =
			pbuf_alloc_reference(rx_buffers[id], ALIGN_BYTES + length, PBUF_REF);

		if (packet != NULL && netif->input(packet, netif) != ERR_OK) {
			pbuf_free(packet);
		}
		offer_rx_buffer(id);
		received = true;
	}
	if (received) {
		notify(RX);
	}
}

static bool set_up_queue(enum queue_index index)
{
	REG(QUEUE_SEL) = index;
	if (REG(QUEUE_SIZE_MAX) < RING_SIZE) {
		return false;
	}
	REG(QUEUE_SIZE) = RING_SIZE;
	REG(QUEUE_DESC) = (uintptr_t)queues[index].descriptors;
	REG(QUEUE_DRIVER) = (uintptr_t)&queues[index].available;
	REG(QUEUE_DEVICE) = (uintptr_t)&queues[index].used;
	REG(QUEUE_READY) = 1;
	return true;
}

err_t virtio_net_init(struct netif *netif)
{
	if (REG(MAGIC) != MAGIC_VALUE || REG(VERSION) != VERSION_MODERN ||
	    REG(DEVICE_ID) != DEVICE_NET) {
		return ERR_IF;
	}
	REG(STATUS) = 0;
	REG(STATUS) = STATUS_ACKNOWLEDGE;
	REG(STATUS) |= STATUS_DRIVER;
	REG(DEVICE_FEATURES_SEL) = 0;
	REG(DRIVER_FEATURES_SEL) = 0;
	REG(DRIVER_FEATURES) = REG(DEVICE_FEATURES) & FEATURE_MAC;
	REG(DRIVER_FEATURES_SEL) = 1;
	REG(DRIVER_FEATURES) = FEATURE_HIGH_VERSION_1;
	REG(STATUS) |= STATUS_FEATURES_OK;
	if (!(REG(STATUS) & STATUS_FEATURES_OK) || !set_up_queue(RX) || !set_up_queue(TX)) {
		return ERR_IF;
	}
	/* TCP's acknowledgement follows each packet sent, and that wakes the hart. */
	queues[TX].available.flags = AVAIL_NO_INTERRUPT;
	for (uint16_t id = 0; id < RX_BUFFERS; id++) {
		offer_rx_buffer(id);
	}
	REG(STATUS) |= STATUS_DRIVER_OK;
	notify(RX);

	for (int i = 0; i < ETH_HWADDR_LEN; i++) {
		netif->hwaddr[i] = *(volatile uint8_t *)(FULMINE_VIRTIO_BASE + CONFIG_MAC + i);
	}
	netif->hwaddr_len = ETH_HWADDR_LEN;
	netif->mtu = MTU;
	netif->flags = NETIF_FLAG_BROADCAST | NETIF_FLAG_ETHARP | NETIF_FLAG_LINK_UP;
	netif->output = etharp_output;
	netif->linkoutput = transmit;
	return ERR_OK;
}
