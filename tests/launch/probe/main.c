/* SPDX-License-Identifier: Apache-2.0 */
/* Firmware for the launcher's tests. The setting `task` says what it does. */
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include <fulmine/hal/mmio.h>
#include <fulmine/port/board.h>
#include <fulmine/port/store.h>
#include <fulmine/region.h>
#include <fulmine/regs/key_store.h>
#include <fulmine/regs/map.h>
#include <fulmine/regs/soc.h>
#include <fulmine/settings.h>

/* An NS16550's receive buffer and line status. */
static int next_key(void)
{
	while (!(fulmine_hal_read(FULMINE_UART_BASE + 0x14) & 1)) {
	}
	return fulmine_hal_read(FULMINE_UART_BASE) & 0xff;
}

static void shout(void)
{
	FULMINE_REGION("shouting") {
		for (int c = 0; c != '\n';) {
			c = next_key();
			putchar(toupper(c));
		}
	}
}

static void hang(void)
{
	puts("hanging");
	for (;;) {
		fulmine_board_idle();
	}
}

/* Count the runs in both memories. In flash, each run clears one more byte. */
static void count(void)
{
	uint8_t in_fram, zero = 0;
	unsigned int in_flash = 0;

	fulmine_store_fram_read(0, &in_fram, 1);
	in_fram++;
	fulmine_store_fram_write(0, &in_fram, 1);
	while (*fulmine_store_flash(FULMINE_PARTITION_STORAGE_OFFSET + in_flash) == 0) {
		in_flash++;
	}
	fulmine_store_flash_write(FULMINE_PARTITION_STORAGE_OFFSET + in_flash, &zero, 1);
	printf("fram %u flash %u\n", in_fram, in_flash + 1);
}

static void draw(void)
{
	uint32_t words[2];

	fulmine_board_entropy(words, sizeof(words));
	printf("%" PRIx32 " %" PRIx32 "\n", words[0], words[1]);
}

static void identify(void)
{
	uint32_t words[8] = {0};
	int disk = fulmine_board_key(FULMINE_KEY_STORE_SLOT_DISK, words, sizeof(words));

	fulmine_board_key(FULMINE_KEY_STORE_SLOT_DEVICE_ID, words, sizeof(words));
	printf("%" PRIx32 "%" PRIx32 " %s\n", words[0], words[1],
	       disk == -EACCES ? "hidden" : "open");
}

static void misuse(void)
{
	for (int i = 0; i < 1000; i++) {
		fulmine_hal_write(FULMINE_SOC_CONTROL_BASE + FULMINE_SOC_ID, 0);
	}
}

static void flood(void)
{
	for (;;) {
		*(volatile char *)FULMINE_FLASH_BASE = 0;
	}
}

int main(void)
{
	static const struct {
		const char *name;
		void (*run)(void);
	} tasks[] = {
		{"shout", shout},   {"hang", hang},   {"count", count},       {"draw", draw},
		{"misuse", misuse}, {"flood", flood}, {"identify", identify},
	};

	for (size_t i = 0; i < sizeof(tasks) / sizeof(tasks[0]); i++) {
		if (strcmp(tasks[i].name, fulmine_settings_text("task", "")) == 0) {
			tasks[i].run();
			return 0;
		}
	}
	return 1;
}
