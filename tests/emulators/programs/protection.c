/* SPDX-License-Identifier: Apache-2.0 */
/* User mode and the PMP. Each line of output is the cause of the trap that ends one attempt. */
#include <inttypes.h>
#include <stdio.h>

#include <fulmine/hal/board.h>

#define CSR FULMINE_HAL_CSR

#define NAPOT(base, size) (((uintptr_t)(base) + (size) / 2 - 1) >> 2)
#define READ              0x19u
#define READ_EXECUTE      0x1du
#define MATCHING          0x18u
#define LOCKED            0x80u
#define MSTATUS_MPP       0x1800

static uint32_t shown[2] __attribute__((aligned(8)));
static uint32_t hidden;

/* Runs one instruction in user mode, with `address` at hand, and then an ecall. */
#define AS_USER(instruction, address)                                                              \
	({                                                                                         \
		uint32_t cause;                                                                    \
		__asm__ volatile(CSR("la t0, 2f; csrrw t1, mtvec, t0; la t0, 1f; csrw mepc, t0\n"  \
				     "csrc mstatus, %2; mret\n"                                    \
				     "1: " instruction "; ecall\n"                                 \
				     ".balign 4\n"                                                 \
				     "2: csrw mtvec, t1; csrr %0, mcause")                         \
				 : "=r"(cause)                                                     \
				 : "r"(address), "r"(MSTATUS_MPP)                                  \
				 : "t0", "t1", "memory");                                          \
		printf("%s at %s: %" PRIu32 "\n", instruction, #address, cause);                   \
	})

int main(void)
{
	const uintptr_t keys = FULMINE_KEY_STORE_BASE + FULMINE_KEY_STORE_INFO;
	const uintptr_t nowhere = 0x70000000;
	uint32_t slots;

	if (fulmine_hal_reset_cause() == FULMINE_SOC_CAUSE_SOFTWARE) {
		__asm__ volatile(CSR("csrr %0, pmpcfg0") : "=r"(slots));
		printf("in force after a reset: %d\n", (slots & (LOCKED | MATCHING)) != 0);
		return 0;
	}
	__asm__ volatile(
		CSR("csrw pmpaddr0, %0; csrw pmpaddr15, %1; csrw pmpcfg0, %2; csrw pmpcfg3, %3")
		:
		: "r"(NAPOT(FULMINE_FLASH_BASE, FULMINE_FLASH_SIZE)),
		  "r"(NAPOT(shown, sizeof(shown))), "r"(READ_EXECUTE | LOCKED), "r"(READ << 24));
	AS_USER("lw t0, (%1)", shown);
	AS_USER("sw t0, (%1)", shown);
	AS_USER("lw t0, (%1)", &hidden);
	AS_USER("lw t0, (%1)", keys);
	AS_USER("jr %1", shown);
	AS_USER("jr %1", nowhere);
	AS_USER("csrr t0, mstatus", 0);
	AS_USER("csrr t0, mcycle", 0);
	AS_USER("csrw minstret, t0", 0);
	AS_USER("rdcycle t0", 0);
	AS_USER("rdtime t0", 0);
	AS_USER("mret", 0);
	fulmine_hal_reset();
}
