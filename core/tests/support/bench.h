/* SPDX-License-Identifier: Apache-2.0 */
/*
 * A chip on a host of plain arrays. One hart is awake, and is fed an instruction for each thing
 * that the test has it do. program.h runs several at once.
 */
#ifndef FULMINE_TESTS_BENCH_H
#define FULMINE_TESTS_BENCH_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <fulmine/feed.h>
#include <fulmine/regs/job.h>
#include <fulmine/regs/map.h>

#define L1 FULMINE_L1_BASE
#define L2 FULMINE_L2_BASE

/* The address of a register, and of one in a device's job control. */
#define AT(device, name)  (FULMINE_##device##_BASE + FULMINE_##device##_##name)
#define JOB(device, name) (FULMINE_##device##_BASE + FULMINE_JOB_##name)
#define SOC(name)         (FULMINE_SOC_CONTROL_BASE + FULMINE_SOC_##name)
#define TIMER(name)       (FULMINE_CLINT_BASE + FULMINE_TIMER_##name)

#define MS     1000000ull
#define SECOND (1000 * MS)

/* The cycles of a get() or a set(), by where the register is, and of the end of a sleep. */
#define CLUSTER_ACCESS 3
#define SOC_ACCESS     23
#define WAKING         2

#define MCYCLE   0xb00
#define MINSTRET 0xb02
#define TIME     0xc01

struct bench {
	struct fulmine_chip *chip;
	uint8_t l1[FULMINE_L1_SIZE];
	uint8_t l2[FULMINE_L2_SIZE];
	uint8_t crypto_sram[FULMINE_CRYPTO_SRAM_SIZE];
	uint8_t rom[FULMINE_ROM_SIZE];
	uint8_t flash[FULMINE_FLASH_SIZE];
	bool irq[64];
	uint32_t lines[4]; /* as in mip */
	unsigned int resets;
	int exit_status; /* -1 while running */
	char last_log[512];
	uint32_t hart;      /* that get() and set() speak for */
	uint32_t roused;    /* a bit for each hart that has an interrupt from outside the chip */
	uint32_t listening; /* and for each that its own lines wake */
};

/* A powered chip with this board file's text, or one whose `chip` is NULL if that is refused. */
struct bench *bench_open(const char *board);
void bench_close(struct bench *bench);

/* cmocka's fixtures, for a blank board. */
int bench_setup(void **state);
int bench_teardown(void **state);
#define BENCH_TEST(name) cmocka_unit_test_setup_teardown(name, bench_setup, bench_teardown)
/* For a test that leaves a bench of its own in its state. */
#define OWN_BENCH(name) cmocka_unit_test_teardown(name, bench_teardown)

/* Runs the tests in a scratch folder, in which they may leave files. */
int bench_enter_folder(void **state);
int bench_leave_folder(void **state);

uint32_t get(struct bench *bench, uint32_t address);
void set(struct bench *bench, uint32_t address, uint32_t value);

/* Returns whether the custom instruction is legal. */
bool custom(struct bench *bench, uint32_t instruction, uint32_t rs1, uint32_t rs2);

uint32_t get_counter(struct bench *bench, uint32_t csr);
void set_counter(struct bench *bench, uint32_t csr, uint32_t value);

/* Instructions of one cycle each. */
void execute(struct bench *bench, uint64_t instructions);

/* The hart executes a wfi, and sleeps until the test next has it do something. */
void fall_asleep(struct bench *bench);

/* It sleeps for this long, whatever its lines do. */
void elapse(struct bench *bench, uint64_t nanoseconds);

/* NULL if the range is not within one memory. */
uint8_t *memory_at(struct bench *bench, uint32_t address, uint32_t length);

/* The ledger's JSON, until the next call. */
const char *ledger_text(struct bench *bench);

/* Where the hart stands on the timeline. Looking costs it nothing. */
uint32_t cycles(struct bench *bench);

/* A number from the ledger's JSON: of the run if `region` is NULL. */
double booked(struct bench *bench, const char *region, const char *key);

void begin_region(struct bench *bench, const char *name);
void end_region(struct bench *bench);
void start_hwcrypt(struct bench *bench, uint32_t config, uint32_t src, uint32_t dst,
		   uint32_t length);
void start_dma(struct bench *bench, uint32_t l1, uint32_t l2, uint32_t length);
void start_spi(struct bench *bench, uint32_t base, uint32_t op, uint32_t offset, uint32_t length);

/* Waits for the engine's last job, and takes its error code. */
uint32_t finish(struct bench *bench, uint32_t base);

void write_file(const char *name, const void *data, size_t size);

/* "adc": sample c of frame f is 1000 * f + c. "camera": 8 by 4 pixels, every byte its offset. */
void write_adc_file(uint16_t channels, uint32_t hertz, uint64_t frames);
void write_camera_file(uint32_t frames);

#endif /* FULMINE_TESTS_BENCH_H */
