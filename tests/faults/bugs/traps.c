/* SPDX-License-Identifier: Apache-2.0 */
#include "bugs.h"

#define NOWHERE 0x70000000

static uint32_t words[2];
static volatile uintptr_t zero;

static inline __attribute__((always_inline)) void poke(uintptr_t address)
{
	*(volatile uint16_t *)address = 1; /* store */
}

static void store(void)
{
	poke(zero + 6);
	puts("stored");
}

static void load(void)
{
	printf("%lx\n", *(volatile uint32_t *)(FULMINE_L2_BASE + FULMINE_L2_SIZE)); /* load */
}

static void jump(void)
{
	((void (*)(void))zero)(); /* jump */
	puts("back");
}

static void atomic(void)
{
	__atomic_fetch_add((uint32_t *)((uintptr_t)words + 2), 1, __ATOMIC_RELAXED); /* atomic */
}

static void illegal(void)
{
	__asm__ volatile("unimp"); /* illegal */
}

static void no_handler(void)
{
	__asm__ volatile(FULMINE_HAL_CSR("csrw mtvec, zero"));
	*(volatile uint32_t *)NOWHERE = 0; /* no_handler */
	puts("stored");
}

static void break_on_last(void *unused, unsigned int hart, unsigned int harts)
{
	(void)unused;
	if (hart == harts - 1) {
		__asm__ volatile("ebreak"); /* worker */
	}
}

static void worker(void)
{
	fulmine_cluster_run(break_on_last, NULL, 4);
}

static volatile uint32_t cause, value, trapped_at;

__attribute__((interrupt("machine"), aligned(64))) static void skip(void)
{
	__asm__ volatile(FULMINE_HAL_CSR("csrr %0, mcause\ncsrr %1, mtval\ncsrr %2, mepc")
			 : "=r"(cause), "=r"(value), "=r"(trapped_at));
	__asm__ volatile(FULMINE_HAL_CSR("csrw mepc, %0") : : "r"(trapped_at + 4));
}

/* Prints the cause, mtval less the address, mepc less the instruction's, and its register. */
#define TRY(instruction, address)                                                                  \
	do {                                                                                       \
		uint32_t result = 7, at;                                                           \
                                                                                                   \
		cause = 0;                                                                         \
		__asm__ volatile(".option push\n.option norvc\n1: " instruction                    \
				 "\naddi %0, %0, 1\nla %1, 1b\n.option pop"                        \
				 : "+&r"(result), "=&r"(at)                                        \
				 : "r"(address)                                                    \
				 : "memory");                                                      \
		printf("%lu %lu %lu %lu\n", cause, value - (address), trapped_at - at, result);    \
	} while (0)

static void handled(void)
{
	uintptr_t odd = (uintptr_t)words + 1;

	__asm__ volatile(FULMINE_HAL_CSR("csrw mtvec, %0") : : "r"(skip));
	TRY("lw %0, (%2)", NOWHERE);
	TRY("lh %0, (%2)", NOWHERE + 1);
	TRY("sb %0, (%2)", NOWHERE + 3);
	TRY("lr.w %0, (%2)", NOWHERE);
	TRY("amoor.w %0, %0, (%2)", NOWHERE);
	TRY("lr.w %0, (%2)", odd);
	TRY("sc.w %0, %0, (%2)", odd);
	TRY("amoswap.w %0, %0, (%2)", odd);
	TRY("lw %0, (%2)", FULMINE_HWCRYPT_BASE + 2);
	TRY("sh %0, (%2)", FULMINE_GPIO_BASE + 5);
	TRY("lw %0, (%2)", FULMINE_PLIC_BASE + 0x2001);
	/* Having trapped before does not make a failure a fault. */
	fulmine_hal_exit(words[0] + 3);
}

const struct program traps[] = {
	{"store", store},   {"load", load},       {"jump", jump},
	{"atomic", atomic}, {"illegal", illegal}, {"no_handler", no_handler},
	{"worker", worker}, {"handled", handled}, {0},
};
