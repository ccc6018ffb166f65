/* SPDX-License-Identifier: Apache-2.0 */
/* Prints the temperature of a TMP103 at address 0x70 on the I2C bus. */
#include <stdint.h>
#include <stdio.h>

#include <fulmine/regs/map.h>

#define REGISTER(offset) (*(volatile uint8_t *)(FULMINE_I2C_BASE + (offset)))
#define CONTROL          REGISTER(0x08)
#define DATA             REGISTER(0x0c)
#define COMMAND          REGISTER(0x10)

enum {
	ENABLE = 0x80,
	START = 0x80,
	STOP = 0x40,
	READ = 0x20,
	WRITE = 0x10
};

static void send(uint8_t byte, uint8_t command)
{
	DATA = byte;
	COMMAND = command;
}

int main(void)
{
	CONTROL = ENABLE;
	send(0x70 << 1, START);
	send(0, WRITE);
	send(0x70 << 1 | 1, START);
	COMMAND = READ | STOP;
	printf("%d degrees\n", DATA);
	return 0;
}
