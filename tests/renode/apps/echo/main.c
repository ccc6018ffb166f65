/* SPDX-License-Identifier: Apache-2.0 */
/* Repeats each line that is typed, in the region "echo". */
#include <stdio.h>

#include <fulmine/hal/mmio.h>
#include <fulmine/region.h>

#define UART_DATA   (FULMINE_UART_BASE + 0x00)
#define UART_STATUS (FULMINE_UART_BASE + 0x14)
#define DATA_READY  1

static char read_character(void)
{
	while (!(fulmine_hal_read(UART_STATUS) & DATA_READY)) {
	}
	return fulmine_hal_read(UART_DATA);
}

int main(void)
{
	puts("ready");
	for (;;) {
		char line[64] = "";
		char typed;

		for (size_t i = 0; i < sizeof(line) - 1 && (typed = read_character()) >= ' '; i++) {
			line[i] = typed;
		}
		FULMINE_REGION("echo") {
			printf("got %s", line);
		}
		putchar('\n');
	}
}
