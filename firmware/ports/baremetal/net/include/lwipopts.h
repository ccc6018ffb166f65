/* SPDX-License-Identifier: Apache-2.0 */

/* lwIP for one outgoing TCP connection over IPv4, with no OS and no interrupts. */

#ifndef LWIPOPTS_H_
#define LWIPOPTS_H_

#define NO_SYS               1
#define SYS_LIGHTWEIGHT_PROT 0
#define LWIP_NETCONN         0
#define LWIP_SOCKET          0
#define LWIP_STATS           0
#define LWIP_SINGLE_NETIF    1
#define LWIP_UDP             0
#define LWIP_ICMP            0
#define IP_FRAG              0

/* Without these lwIP keeps no received packet, so it can read them in the device's buffers. */
#define IP_REASSEMBLY   0
#define TCP_QUEUE_OOSEQ 0
#define PBUF_POOL_SIZE  0
#define MEMP_NUM_PBUF   2

/* Room for virtio's 12-byte header before each packet, and two bytes that align the IP header. */
#define ETH_PAD_SIZE              14
#define LWIP_NETIF_TX_SINGLE_PBUF 1
#define MEM_ALIGNMENT             4
#define LWIP_CHKSUM_ALGORITHM     3

#define TCP_MSS          1460
#define TCP_WND          (3 * TCP_MSS)
#define TCP_SND_BUF      (8 * TCP_MSS)
#define TCP_SND_QUEUELEN 16
#define MEMP_NUM_TCP_SEG 20
#define MEMP_NUM_TCP_PCB 2
#define MEM_SIZE         (16 * 1024)

#endif /* LWIPOPTS_H_ */
