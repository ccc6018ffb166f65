/* SPDX-License-Identifier: Apache-2.0 */
/*
 * Reads and writes each register of the emulators' own parts, and what lies between and behind
 * them, in every width. It prints each value read that is not 0, once the console is sane again.
 */
#include <stdio.h>

#include <fulmine/hal/mmio.h>

#include "clint.h"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

#define UART_DATA         (FULMINE_UART_BASE + 0x00)
#define UART_LINE_CONTROL (FULMINE_UART_BASE + 0x0c)
#define SPI_SEND          (FULMINE_SPI_BASE + 0x48)
#define SPI_RECEIVE       (FULMINE_SPI_BASE + 0x4c)

static const struct span {
	uint32_t first, bytes;
} spans[] = {
	{FULMINE_PLIC_BASE, 0x10},
	{FULMINE_PLIC_BASE + 0xf8, 0x10},
	{FULMINE_PLIC_BASE + 0x1000, 0x10},
	{FULMINE_PLIC_BASE + 0x2000, 0x10},
	{FULMINE_PLIC_BASE + 0x2080, 0x04},
	{FULMINE_PLIC_BASE + 0x200000, 0x0c},
	{FULMINE_PLIC_BASE + 0x201000, 0x08},
	{FULMINE_GPIO_BASE, 0x50},
	{FULMINE_GPIO_BASE + FULMINE_GPIO_SIZE - 8, 4},
	{FULMINE_SPI_BASE, 0x80},
	{FULMINE_SPI_BASE + FULMINE_SPI_SIZE - 8, 4},
	{FULMINE_I2C_BASE, 0x18},
	{FULMINE_I2C_BASE + FULMINE_I2C_SIZE - 8, 4},
	{FULMINE_VIRTIO_BASE, 0x110},
	{FULMINE_VIRTIO_BASE + FULMINE_VIRTIO_SIZE - 8, 4},
	{FULMINE_UART_BASE, 0x28},
	{FULMINE_UART_BASE + FULMINE_UART_SIZE - 8, 4},
};

static struct {
	uint32_t address, value;
	uint8_t width;
	char after;
} seen[4000];
static size_t count;

static void look(char after, uint32_t address, uint32_t width)
{
	uint32_t value = width == 1   ? *(volatile uint8_t *)address
			 : width == 2 ? *(volatile uint16_t *)address
				      : *(volatile uint32_t *)address;

	if (value != 0 && count < COUNT(seen)) {
		seen[count++] = (typeof(seen[0])){address, value, width, after};
	}
}

static void store(uint32_t address, uint32_t width, uint32_t value)
{
	if (width == 1) {
		*(volatile uint8_t *)address = value;
	} else if (width == 2) {
		*(volatile uint16_t *)address = value;
	} else {
		*(volatile uint32_t *)address = value;
	}
}

static void read_all(uint32_t address, uint32_t width)
{
	look('r', address, width);
}

static void set_and_clear(uint32_t address, uint32_t width)
{
	if (address != UART_DATA) {
		store(address, width, ~0u);
		look('1', address & ~3u, 4);
		store(address, width, 0);
		look('0', address & ~3u, 4);
	}
}

static void sweep(void (*visit)(uint32_t address, uint32_t width))
{
	for (const struct span *span = spans; span < spans + COUNT(spans); span++) {
		for (uint32_t offset = 0; offset < span->bytes; offset++) {
			for (uint32_t width = 1; width <= 4 && offset % width == 0; width *= 2) {
				visit(span->first + offset, width);
			}
		}
	}
}

static void overfill_spi(void)
{
	for (int i = 0; i < 12; i++) {
		store(SPI_SEND, 4, i);
	}
	for (int i = 0; i < 12; i++) {
		look('s', SPI_RECEIVE, 4);
	}
}

int main(void)
{
	uint32_t line_control = fulmine_hal_read(UART_LINE_CONTROL);

	__asm__ volatile(CSR("csrci mstatus, 8"));
	sweep(read_all);
	overfill_spi();
	sweep(set_and_clear);
	sweep(read_all);
	fulmine_hal_write(UART_LINE_CONTROL, line_control);
	for (size_t i = 0; i < count; i++) {
		printf("%c %08lx/%u %lx\n", seen[i].after, seen[i].address, seen[i].width,
		       seen[i].value);
	}
	return 0;
}
