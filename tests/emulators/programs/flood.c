/* SPDX-License-Identifier: Apache-2.0 */
/* Writes until the UART is stuck, and exits with the low byte of the count. */
#include <fulmine/hal/board.h>

#define UART_LSR      (FULMINE_UART_BASE + 0x14)
#define HOLDING_EMPTY 0x20

int main(void)
{
	uint8_t count = 0;

	while (fulmine_hal_read(UART_LSR) & HOLDING_EMPTY) {
		fulmine_hal_write(FULMINE_UART_BASE, 'x');
		count++;
	}
	fulmine_hal_exit(count);
}
