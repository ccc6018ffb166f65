/* SPDX-License-Identifier: Apache-2.0 */
/* The bare-metal twin of samples/zephyr/parts, for the platform in its parts.repl. */
#include <stdio.h>
#include <string.h>

#include <fulmine/hal/hwce.h>
#include <fulmine/hal/hwcrypt.h>

#define HWCRYPT     0x70010000
#define HWCRYPT_IRQ 20
#define HWCE        0x70011000
#define HWCE_IRQ    21

#define UART        0x70001000
#define PLIC_ENABLE 0x40002000
#define PLIC_CLAIM  0x40200004
#define MTIME       0x4400bff8
#define MTIME_MHZ   4
#define MIE_MEIE    (1 << 11)

static int put(char c, FILE *file)
{
	(void)file;
	*(volatile char *)UART = c;
	return c;
}

static FILE console = FDEV_SETUP_STREAM(put, NULL, NULL, _FDEV_SETUP_WRITE);
FILE *const stdout = &console;

static uint8_t sector[16384];

/* Sleeps until the engine's own line rises. Returns 0 if its job is then done, and went well. */
static int sleep_for(uintptr_t engine, uint32_t irq)
{
	fulmine_hal_job_irq_enable(engine, FULMINE_JOB_IRQ_ENABLE_ALL);
	__asm__ volatile("wfi");

	uint32_t source = fulmine_hal_read(PLIC_CLAIM);

	fulmine_hal_job_irq_clear(engine);
	fulmine_hal_write(PLIC_CLAIM, source);
	return source != irq || !fulmine_hal_job_done(engine, fulmine_hal_job_last(engine)) ||
	       fulmine_hal_job_error(engine) != 0;
}

static void print_block(const char *before, const uint8_t *block)
{
	printf("%s", before);
	for (int i = 0; i < 16; i++) {
		printf("%02x", block[i]);
	}
}

static void encrypt(void)
{
	static const uint8_t key[32] = {[0 ... 15] = 0x11, [16 ... 31] = 0x22};
	static const uint8_t tweak[16] = {[0 ... 4] = 0x33};

	memset(sector, 0x44, sizeof(sector));
	fulmine_hal_hwcrypt_key_at(HWCRYPT, key, sizeof(key));
	fulmine_hal_hwcrypt_iv_at(HWCRYPT, tweak);
	fulmine_hal_hwcrypt_start_at(HWCRYPT, FULMINE_HWCRYPT_OP_XTS, sector, sector,
				     sizeof(sector));
	if (sleep_for(HWCRYPT, HWCRYPT_IRQ) == 0) {
		print_block("XTS: ", sector);
		print_block(" to ", sector + sizeof(sector) - 16);
		printf("\n");
	}
}

/* The image and the weights lie in the flash, and the result on the stack. */
static void find_edges(void)
{
	static const int16_t sobel[9] = {-1, 0, 1, -2, 0, 2, -1, 0, 1};
	static const int16_t image[3][8] = {[0 ... 2] = {[3 ... 5] = 100}};
	int16_t y[6];
	const struct fulmine_hal_hwce_job job = {
		.x = &image[0][0],
		.width = 8,
		.height = 3,
		.x_line_stride = 8,
		.inputs = 1,
		.weights = (const uint16_t *)sobel,
		.size = 3,
		.weight_bits = 16,
		.y_out = {y},
		.y_line_stride = 6,
		.outputs = 1,
	};

	fulmine_hal_hwce_start_at(HWCE, &job);
	if (sleep_for(HWCE, HWCE_IRQ) == 0) {
		printf("Edges: %d %d %d %d %d %d\n", y[0], y[1], y[2], y[3], y[4], y[5]);
	}
}

/* 16 kB take 73 us, at the paper's 0.38 cycles a byte and 85 MHz. */
static bool a_wait_takes_the_time_of_its_job(void)
{
	uint32_t before = fulmine_hal_read(MTIME);

	fulmine_hal_hwcrypt_key_at(HWCRYPT, sector, 16);
	fulmine_hal_hwcrypt_start_at(HWCRYPT, FULMINE_HWCRYPT_OP_ECB, sector, sector,
				     sizeof(sector));

	int error = fulmine_hal_job_finish(HWCRYPT);
	uint32_t us = (fulmine_hal_read(MTIME) - before) / MTIME_MHZ;

	fulmine_hal_job_irq_clear(HWCRYPT);
	printf("Waited %u us\n", (unsigned int)us);
	return error == 0 && us >= 72 && us <= 80;
}

int main(void)
{
	fulmine_hal_write(PLIC_ENABLE, 1 << HWCRYPT_IRQ | 1 << HWCE_IRQ);
	__asm__ volatile(FULMINE_HAL_CSR("csrw mie, %0") : : "r"(MIE_MEIE));
	if (a_wait_takes_the_time_of_its_job()) {
		encrypt();
		find_edges();
	}
	for (;;) {
		__asm__ volatile("wfi");
	}
}
