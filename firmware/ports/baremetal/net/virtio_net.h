/* SPDX-License-Identifier: Apache-2.0 */

/* virtio-net on the modern MMIO transport (virtio 1.2, sections 4.2 and 5.1), as an lwIP netif. */

#ifndef VIRTIO_NET_H_
#define VIRTIO_NET_H_

#include <lwip/netif.h>

/** For netif_add(). Gives ERR_IF if there is no such device. */
err_t virtio_net_init(struct netif *netif);

/** Frees the packets that were sent, and hands those that arrived to lwIP. */
void virtio_net_poll(struct netif *netif);

#endif /* VIRTIO_NET_H_ */
