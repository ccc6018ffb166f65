/* SPDX-License-Identifier: Apache-2.0 */
/*
 * The board's stock parts are each emulator's own, and they differ in all that their datasheets
 * leave open. So an access reaches one only as far as this table lets it.
 */
#include "core.h"

#define PLIC   FULMINE_PLIC_BASE
#define UART   FULMINE_UART_BASE
#define VIRTIO FULMINE_VIRTIO_BASE
#define GPIO   FULMINE_GPIO_BASE
#define SPI    FULMINE_SPI_BASE
#define I2C    FULMINE_I2C_BASE

#define ALL UINT32_MAX

enum lanes {
	WORD,   /* it takes words only */
	BYTE,   /* a byte, which a wider access at its address reaches too */
	PACKED, /* read-only bytes, which any aligned access reaches */
};

static const struct registers {
	uint32_t first, last;
	enum lanes kind;
	uint32_t readable, writable, constant;
} table[] = {
	{PLIC + 0x00, PLIC + 0x00, WORD, 0, 0, 0},            /* drivers clear source 0 too */
	{PLIC + 0x04, PLIC + 0xfc, WORD, 7, 7, 0},            /* priorities */
	{PLIC + 0x1000, PLIC + 0x1004, WORD, ALL, 0, 0},      /* pending */
	{PLIC + 0x2000, PLIC + 0x2000, WORD, ~1u, ~1u, 0},    /* enabled; there is no source 0 */
	{PLIC + 0x2004, PLIC + 0x2004, WORD, ALL, ALL, 0},    /* enabled, from 32 */
	{PLIC + 0x2008, PLIC + 0x207c, WORD, 0, 0, 0},        /* of sources that it lacks */
	{PLIC + 0x200000, PLIC + 0x200000, WORD, 7, 7, 0},    /* threshold */
	{PLIC + 0x200004, PLIC + 0x200004, WORD, ALL, 63, 0}, /* claim and completion */

	{UART + 0x00, UART + 0x00, BYTE, 0xff, 0xff, 0}, /* data */
	{UART + 0x04, UART + 0x04, BYTE, 0x0f, 0x0f, 0}, /* interrupts enabled */
	{UART + 0x08, UART + 0x0c, BYTE, 0xff, 0xff, 0}, /* their cause, the FIFO, the format */
	{UART + 0x10, UART + 0x10, BYTE, 0x0f, 0x0f, 0}, /* modem control, without loopback */
	{UART + 0x14, UART + 0x18, BYTE, 0xff, 0, 0},    /* line and modem status */
	{UART + 0x1c, UART + 0x1c, BYTE, 0xff, 0xff, 0}, /* scratch */

	{VIRTIO + 0x00, VIRTIO + 0x08, WORD, ALL, 0, 0},     /* magic, version, kind of device */
	{VIRTIO + 0x10, VIRTIO + 0x10, WORD, 0x10021, 0, 0}, /* features: link, MAC, version 1 */
	{VIRTIO + 0x14, VIRTIO + 0x14, WORD, 0, ALL, 0},     /* which word of those */
	{VIRTIO + 0x20, VIRTIO + 0x24, WORD, 0, ALL, 0},     /* the driver's features */
	{VIRTIO + 0x30, VIRTIO + 0x30, WORD, 0, ALL, 0},     /* which queue */
	{VIRTIO + 0x34, VIRTIO + 0x34, WORD, ALL, 0, 0},     /* its largest size */
	{VIRTIO + 0x38, VIRTIO + 0x38, WORD, 0, ALL, 0},     /* its size */
	{VIRTIO + 0x44, VIRTIO + 0x44, WORD, 1, 1, 0},       /* it is ready */
	{VIRTIO + 0x50, VIRTIO + 0x50, WORD, 0, ALL, 0},     /* notification */
	{VIRTIO + 0x60, VIRTIO + 0x60, WORD, 3, 0, 0},       /* interrupts */
	{VIRTIO + 0x64, VIRTIO + 0x64, WORD, 0, 3, 0},       /* their acknowledgement */
	{VIRTIO + 0x70, VIRTIO + 0x70, WORD, 0xcf, 0x8f, 0}, /* status */
	{VIRTIO + 0x80, VIRTIO + 0xa4, WORD, 0, ALL, 0},     /* the queue's addresses */
	{VIRTIO + 0x100, VIRTIO + 0x104, PACKED, ALL, 0, 0}, /* MAC address and link */

	{GPIO + 0x00, GPIO + 0x00, WORD, ALL, 0, 0}, /* inputs */
	{GPIO + 0x04, GPIO + 0x40, WORD, ALL, ALL, 0},

	{SPI + 0x00, SPI + 0x00, WORD, 0xfff, 0xfff, 0},  /* divisor */
	{SPI + 0x04, SPI + 0x04, WORD, 3, 3, 0},          /* phase and polarity */
	{SPI + 0x10, SPI + 0x10, WORD, 3, 3, 0},          /* which target */
	{SPI + 0x14, SPI + 0x14, WORD, 0xf, 0xf, 0},      /* the selects' idle levels */
	{SPI + 0x18, SPI + 0x18, WORD, 3, 3, 0},          /* how they are driven */
	{SPI + 0x40, SPI + 0x40, WORD, 0, 0, 8 << 16},    /* format: eight bits on one line */
	{SPI + 0x48, SPI + 0x48, WORD, 0, 0xff, 0},       /* to send; never full */
	{SPI + 0x4c, SPI + 0x4c, WORD, 0x800000ff, 0, 0}, /* received, or empty */
	{SPI + 0x50, SPI + 0x54, WORD, 7, 7, 0},          /* watermarks */
	{SPI + 0x70, SPI + 0x70, WORD, 3, 3, 0},          /* interrupts enabled */
	{SPI + 0x74, SPI + 0x74, WORD, 3, 0, 0},          /* and pending */

	{I2C + 0x08, I2C + 0x08, BYTE, 0x80, 0x80, 0}, /* enabled; it has no interrupt */
	{I2C + 0x0c, I2C + 0x0c, BYTE, 0xff, 0xff, 0}, /* data */
	{I2C + 0x10, I2C + 0x10, BYTE, 0xff, 0xf9, 0}, /* status and command */
};

struct fulmine_stock_access fulmine_chip_stock_access(uint32_t address, uint32_t width)
{
	uint32_t word = address & ~3u;
	uint32_t shift = address % 4 * 8;

	for (const struct registers *row = table; row < table + ARRAY_SIZE(table); row++) {
		if (word < row->first || word > row->last) {
			continue;
		}
		if (row->kind == PACKED || (shift == 0 && (row->kind == BYTE || width == 4))) {
			return (struct fulmine_stock_access){
				.width = row->kind == BYTE ? 1 : 4,
				.readable = row->readable,
				.writable = row->writable,
				.constant = row->constant,
			};
		}
	}
	return (struct fulmine_stock_access){0};
}
