/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Zephyr's virtio-net driver has one transmit buffer, and refills it before the device has read
 * it. QEMU reads late, so about every other packet of a burst would be lost and the next sent
 * twice. The queue has one descriptor, so two copies in turn are enough to prevent that.
 */

#include <string.h>

#include <zephyr/drivers/virtio.h>
#include <zephyr/drivers/virtio/virtqueue.h>
#include <zephyr/net/ethernet.h>

#define TRANSMIT_QUEUE     1
#define VIRTIO_HEADER_SIZE 12

static const struct device *const transport = DEVICE_DT_GET(DT_PARENT(DT_INST(0, virtio_net)));

int __real_virtq_add_buffer_chain(struct virtq *queue, struct virtq_buf *buffers, uint16_t count,
				  uint16_t readable, virtq_receive_callback callback, void *opaque,
				  k_timeout_t timeout);

int __wrap_virtq_add_buffer_chain(struct virtq *queue, struct virtq_buf *buffers, uint16_t count,
				  uint16_t readable, virtq_receive_callback callback, void *opaque,
				  k_timeout_t timeout)
{
	static uint8_t copies[2][VIRTIO_HEADER_SIZE + NET_ETH_MAX_FRAME_SIZE];
	static unsigned int turn;
	struct virtq_buf copy;

	if (queue == virtio_get_virtqueue(transport, TRANSMIT_QUEUE) && queue->num == 1 &&
	    count == 1 && buffers->len <= sizeof(copies[0])) {
		turn ^= 1;
		copy.addr = memcpy(copies[turn], buffers->addr, buffers->len);
		copy.len = buffers->len;
		buffers = &copy;
	}
	return __real_virtq_add_buffer_chain(queue, buffers, count, readable, callback, opaque,
					     timeout);
}
