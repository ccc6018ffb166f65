/* SPDX-License-Identifier: Apache-2.0 */
#include <fulmine/hal/cluster.h>

#include <fulmine/hal/board.h>

#define EVENT_UNIT(name) (FULMINE_EVENT_UNIT_BASE + FULMINE_EVENT_UNIT_##name)

/* The join wakes hart 0 alone; workers go straight on to wait for the next fork. */
#define JOIN_BARRIER 0
#define TEAM_BARRIER 1

/* What a worker's entry code reads, at these offsets. */
struct worker_boot {
	uintptr_t stacks;
	size_t stack_size;
	uintptr_t gp;
	uintptr_t tp;
};

__attribute__((used)) struct worker_boot fulmine_hal_worker_boot;

static struct {
	fulmine_hal_task task;
	void *argument;
	unsigned int harts;
	void (*sleep)(void);
} team;

void fulmine_hal_worker_entry(void);
void fulmine_hal_worker_main(unsigned int hart);

/* The boot ROM jumps here with the hart's number in a0. */
__asm__(".pushsection .text.fulmine_hal_worker_entry, \"ax\"\n"
	".option push\n"
	".option norelax\n"
	".globl fulmine_hal_worker_entry\n"
	".balign 2\n"
	"fulmine_hal_worker_entry:\n"
	"	la t0, fulmine_hal_worker_boot\n"
	"	lw sp, 0(t0)\n"
	"	lw t1, 4(t0)\n"
	"	mul t1, t1, a0\n"
	"	add sp, sp, t1\n"
	"	lw gp, 8(t0)\n"
	"	lw tp, 12(t0)\n"
	"	tail fulmine_hal_worker_main\n"
	".option pop\n"
	".popsection");

static inline unsigned int this_hart(void)
{
	unsigned int hart;

	__asm__(FULMINE_HAL_CSR("csrr %0, mhartid") : "=r"(hart));
	return hart;
}

/* With interrupts masked and only the wake line enabled, wfi returns without a trap. */
static void sleep_on_wake_line(void)
{
	uint32_t status = fulmine_hal_mask();
	uint32_t enabled;

	__asm__ volatile(FULMINE_HAL_CSR("csrrw %0, mie, %1\nwfi\ncsrw mie, %0")
			 : "=&r"(enabled)
			 : "r"(1u << FULMINE_HAL_WAKE_IRQ));
	fulmine_hal_unmask(status);
}

__attribute__((noinline)) static void sleep_once(void)
{
	if (this_hart() == 0 && team.sleep != NULL) {
		team.sleep();
	} else {
		sleep_on_wake_line();
	}
}

/*
 * The loop is in assembly so that the same instructions follow the load that succeeds, whether
 * or not the hart slept; a compiler would be free to peel the first try.
 */
void fulmine_hal_event_wait(unsigned int event)
{
	register uintptr_t wait __asm__("s1") = FULMINE_DEMUX_BASE + FULMINE_DEMUX_WAIT(event);
	register void (*sleep)(void) __asm__("s2") = sleep_once;

	__asm__ volatile("j 2f\n"
			 "1: jalr %1\n"
			 "j 2f\n"
			 "2: lw t0, 0(%0)\n"
			 "beqz t0, 1b"
			 :
			 : "r"(wait), "r"(sleep)
			 : "memory", "ra", "t0", "t1", "t2", "t3", "t4", "t5", "t6", "a0", "a1",
			   "a2", "a3", "a4", "a5", "a6", "a7");
}

__attribute__((aligned(64))) static void worker_trap(void)
{
	uint32_t cause;

	__asm__ volatile(FULMINE_HAL_CSR("csrr %0, mcause") : "=r"(cause));
	fulmine_hal_exit(FULMINE_HAL_WORKER_TRAP_STATUS + (cause & 0x1f));
}

__attribute__((used)) void fulmine_hal_worker_main(unsigned int hart)
{
	__asm__ volatile(FULMINE_HAL_CSR("csrw mtvec, %0") : : "r"(worker_trap));

	for (;;) {
		fulmine_hal_event_wait(FULMINE_HAL_EVENT_FORK);
		team.task(team.argument, hart, team.harts);
		fulmine_hal_write(EVENT_UNIT(BARRIER_WAIT), JOIN_BARRIER);
	}
}

void fulmine_hal_cluster_start(void *stacks, size_t stack_size, void (*sleep)(void))
{
	struct worker_boot *boot = &fulmine_hal_worker_boot;

	boot->stacks = (uintptr_t)stacks;
	boot->stack_size = stack_size;
	__asm__("mv %0, gp\nmv %1, tp" : "=r"(boot->gp), "=r"(boot->tp));
	team.sleep = sleep;
	fulmine_hal_write(EVENT_UNIT(WORKER_BOOT), (uintptr_t)fulmine_hal_worker_entry);
}

static void return_to_rom(void *argument, unsigned int hart, unsigned int harts)
{
	(void)argument;
	(void)hart;
	(void)harts;
	/* Only now is it certain that no worker has yet to leave the ROM. */
	fulmine_hal_cluster_barrier();
	fulmine_hal_write(EVENT_UNIT(WORKER_BOOT), 0);
	/* From the arrival on, nothing may touch the stack. */
	__asm__ volatile("j 1f\n1: sw %z0, 0(%1)\njr %2"
			 :
			 : "rJ"(JOIN_BARRIER), "r"(EVENT_UNIT(BARRIER_WAIT)), "r"(FULMINE_ROM_BASE)
			 : "memory");
}

void fulmine_hal_cluster_stop(void)
{
	fulmine_hal_cluster_fork(return_to_rom, NULL, FULMINE_HAL_HARTS);
	fulmine_hal_cluster_barrier();
	fulmine_hal_cluster_join();
}

bool fulmine_hal_cluster_started(void)
{
	return fulmine_hal_read(EVENT_UNIT(WORKER_BOOT)) != 0;
}

void fulmine_hal_cluster_fork(fulmine_hal_task task, void *argument, unsigned int harts)
{
	uint32_t everyone = (1u << harts) - 1;

	if (harts != team.harts) {
		uint32_t count = harts << FULMINE_EVENT_UNIT_BARRIER_SETUP_HARTS_SHIFT;

		fulmine_hal_write(EVENT_UNIT(BARRIER_SETUP(JOIN_BARRIER)), count | 1);
		fulmine_hal_write(EVENT_UNIT(BARRIER_SETUP(TEAM_BARRIER)), count | everyone);
	}
	team.task = task;
	team.argument = argument;
	team.harts = harts;
	fulmine_hal_event_raise(FULMINE_HAL_EVENT_FORK, everyone & ~1u);
}

void fulmine_hal_cluster_join(void)
{
	fulmine_hal_write(EVENT_UNIT(BARRIER_WAIT), JOIN_BARRIER);
	fulmine_hal_event_wait(FULMINE_HAL_EVENT_BARRIER);
}

void fulmine_hal_cluster_barrier(void)
{
	fulmine_hal_write(EVENT_UNIT(BARRIER_WAIT), TEAM_BARRIER);
	fulmine_hal_event_wait(FULMINE_HAL_EVENT_BARRIER);
}
