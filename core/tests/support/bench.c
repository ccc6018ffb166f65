/* SPDX-License-Identifier: Apache-2.0 */
#include "bench.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <fulmine/regs/dma.h>
#include <fulmine/regs/hwcrypt.h>
#include <fulmine/regs/ledger.h>
#include <fulmine/regs/spi_memory.h>

/* Fails the test if the chip breaks its promise to stay within one memory. */
static uint8_t *locate(struct bench *bench, uint32_t address, uint32_t length)
{
	const struct {
		uint32_t base;
		uint32_t size;
		uint8_t *bytes;
	} memories[] = {
		{L1, FULMINE_L1_SIZE, bench->l1},
		{L2, FULMINE_L2_SIZE, bench->l2},
		{FULMINE_CRYPTO_SRAM_BASE, FULMINE_CRYPTO_SRAM_SIZE, bench->crypto_sram},
		{FULMINE_ROM_BASE, FULMINE_ROM_SIZE, bench->rom},
		{FULMINE_FLASH_BASE, FULMINE_FLASH_SIZE, bench->flash},
	};

	for (size_t i = 0; i < sizeof(memories) / sizeof(memories[0]); i++) {
		if (address >= memories[i].base &&
		    (uint64_t)address + length <= memories[i].base + memories[i].size) {
			return memories[i].bytes + (address - memories[i].base);
		}
	}
	fail_msg("%u bytes at %#x are in no memory", length, address);
	abort();
}

static void host_read(void *bench, uint32_t address, void *data, uint32_t length)
{
	memcpy(data, locate(bench, address, length), length);
}

static void host_write(void *bench, uint32_t address, const void *data, uint32_t length)
{
	memcpy(locate(bench, address, length), data, length);
}

static void host_set_irq(void *bench, uint32_t source, bool level)
{
	((struct bench *)bench)->irq[source] = level;
}

static void host_set_wake(void *bench, uint32_t hart, bool level)
{
	((struct bench *)bench)->wake[hart] = level;
}

static uint64_t host_now(void *bench)
{
	return ((struct bench *)bench)->now_ns;
}

static void host_arm(void *bench, uint64_t deadline_ns)
{
	((struct bench *)bench)->timer_ns = deadline_ns;
}

static void host_log(void *context, enum fulmine_log_level level, const char *message)
{
	struct bench *bench = context;

	(void)level;
	snprintf(bench->last_log, sizeof(bench->last_log), "%s", message);
}

static void host_reset(void *bench)
{
	((struct bench *)bench)->resets++;
}

static void host_exit(void *bench, uint32_t status)
{
	((struct bench *)bench)->exit_status = (int)status;
}

struct bench *bench_open(const char *board)
{
	struct bench *bench = calloc(1, sizeof(*bench));
	struct fulmine_host host = {bench,    host_read, host_write, host_set_irq, host_set_wake,
				    host_now, host_arm,  host_log,   host_reset,   host_exit};

	bench->exit_status = -1;
	bench->timer_ns = FULMINE_NEVER;
	write_file("board", board, strlen(board));
	bench->chip = fulmine_chip_create(&host, "board");
	if (bench->chip != NULL) {
		fulmine_chip_power_on(bench->chip);
		/* As the boot ROM does, every hart makes a first access. */
		for (uint32_t hart = 0; hart < 4; hart++) {
			fulmine_chip_read(bench->chip, hart, 0, AT(LEDGER, CYCLES(0)));
		}
	}
	return bench;
}

void bench_close(struct bench *bench)
{
	fulmine_chip_destroy(bench->chip);
	free(bench);
}

int bench_setup(void **state)
{
	*state = bench_open("");
	return 0;
}

int bench_teardown(void **state)
{
	bench_close(*state);
	return 0;
}

static char folder[] = "bench-XXXXXX";

int bench_enter_folder(void **state)
{
	(void)state;
	return mkdtemp(folder) == NULL || chdir(folder) != 0;
}

int bench_leave_folder(void **state)
{
	glob_t files;

	(void)state;
	glob("*", 0, NULL, &files);
	for (size_t i = 0; i < files.gl_pathc; i++) {
		unlink(files.gl_pathv[i]);
	}
	globfree(&files);
	return chdir("..") != 0 || rmdir(folder) != 0;
}

uint32_t get(struct bench *bench, uint32_t address)
{
	return fulmine_chip_read(bench->chip, bench->hart, bench->instructions[bench->hart],
				 address);
}

void set(struct bench *bench, uint32_t address, uint32_t value)
{
	fulmine_chip_write(bench->chip, bench->hart, bench->instructions[bench->hart], address,
			   value);
}

void execute(struct bench *bench, uint64_t instructions)
{
	bench->instructions[bench->hart] += instructions;
}

void elapse(struct bench *bench, uint64_t nanoseconds)
{
	uint64_t until = bench->now_ns + nanoseconds;

	while (bench->timer_ns <= until) {
		bench->now_ns = bench->timer_ns > bench->now_ns ? bench->timer_ns : bench->now_ns;
		bench->timer_ns = FULMINE_NEVER;
		fulmine_chip_advance(bench->chip);
	}
	bench->now_ns = until;
}

uint32_t cycles(struct bench *bench)
{
	return get(bench, AT(LEDGER, CYCLES(0)));
}

double booked(struct bench *bench, const char *region, const char *key)
{
	static char json[1 << 16];
	char pattern[64];
	const char *at = json;

	assert_true(fulmine_chip_ledger(bench->chip, json, sizeof(json)) < sizeof(json));
	if (region != NULL) {
		snprintf(pattern, sizeof(pattern), "\"%s\": {\"calls", region);
		assert_non_null(at = strstr(at, pattern));
	}
	snprintf(pattern, sizeof(pattern), "\"%s\": ", key);
	assert_non_null(at = strstr(at, pattern));
	return strtod(at + strlen(pattern), NULL);
}

void begin_region(struct bench *bench, const char *name)
{
	uint32_t offset = FULMINE_L2_SIZE - (uint32_t)strlen(name) - 1;

	strcpy((char *)bench->l2 + offset, name);
	set(bench, AT(LEDGER, BEGIN), L2 + offset);
}

void start_hwcrypt(struct bench *bench, uint32_t config, uint32_t src, uint32_t dst,
		   uint32_t length)
{
	set(bench, AT(HWCRYPT, CONFIG), config);
	set(bench, AT(HWCRYPT, SRC), src);
	set(bench, AT(HWCRYPT, DST), dst);
	set(bench, AT(HWCRYPT, LENGTH), length);
	set(bench, AT(HWCRYPT, START), 1);
}

void start_dma(struct bench *bench, uint32_t l1, uint32_t l2, uint32_t length)
{
	set(bench, AT(DMA, COMMAND),
	    length | FULMINE_DMA_COMMAND_INTO_L1 | FULMINE_DMA_COMMAND_INCREMENT);
	set(bench, AT(DMA, COMMAND), l1);
	set(bench, AT(DMA, COMMAND), l2);
}

void start_spi(struct bench *bench, uint32_t base, uint32_t op, uint32_t offset, uint32_t length)
{
	set(bench, base + FULMINE_SPI_MEMORY_ADDRESS, L2);
	set(bench, base + FULMINE_SPI_MEMORY_OFFSET, offset);
	set(bench, base + FULMINE_SPI_MEMORY_LENGTH, length);
	set(bench, base + FULMINE_SPI_MEMORY_START, op);
}

uint32_t finish(struct bench *bench, uint32_t base)
{
	set(bench, base + FULMINE_JOB_WAIT, get(bench, base + FULMINE_JOB_SUBMITTED));

	uint32_t error = get(bench, base + FULMINE_JOB_ERROR);

	set(bench, base + FULMINE_JOB_ERROR, 0);
	return error;
}

void write_file(const char *name, const void *data, size_t size)
{
	FILE *file = fopen(name, "wb");

	assert_int_equal(fwrite(data, 1, size, file), size);
	fclose(file);
}

void write_adc_file(uint16_t channels, uint32_t hertz, uint64_t frames)
{
	const uint32_t header[] = {0x43444146, 1 | channels << 16, hertz * 1000,
				   5,          (uint32_t)frames,   0};
	FILE *file = fopen("adc", "wb");

	fwrite(header, sizeof(header), 1, file);
	fputs("hello", file);
	for (uint64_t i = 0; i < frames * channels; i++) {
		fwrite(&(int32_t){(int32_t)(i / channels * 1000 + i % channels)}, 4, 1, file);
	}
	fclose(file);
}

void write_camera_file(uint32_t frames)
{
	const uint32_t header[] = {0x4d414346, 1 | 8 << 16, 4, 2000, frames};
	FILE *file = fopen("camera", "wb");

	fwrite(header, sizeof(header), 1, file);
	for (uint32_t i = 0; i < frames * 8 * 4 * 3; i++) {
		fputc((int)i, file);
	}
	fclose(file);
}
