/* SPDX-License-Identifier: Apache-2.0 */
/* What an emulator must get right around the core. Each line of output is one finding. */
#include <inttypes.h>
#include <stdio.h>

#include <fulmine/hal/board.h>
#include <fulmine/hal/dma.h>
#include <fulmine/hal/hwcrypt.h>
#include <fulmine/l1.h>

#include "clint.h"
#include "routine.h"

#define PLIC_PRIORITY(source) (FULMINE_PLIC_BASE + 4 * (source))
#define PLIC_ENABLE           (FULMINE_PLIC_BASE + 0x2000)
#define PLIC_CLAIM            (FULMINE_PLIC_BASE + 0x200004)
#define MIP_EXTERNAL          0x800

static uint32_t serve(void)
{
	uint32_t source = fulmine_hal_read(PLIC_CLAIM);

	if (source != 0) {
		fulmine_hal_write(PLIC_CLAIM, source);
	}
	return source;
}

static void hold_a_line_high(void)
{
	uint32_t pending;

	fulmine_hal_write(PLIC_PRIORITY(FULMINE_HWCRYPT_IRQ), 1);
	fulmine_hal_job_irq_enable(FULMINE_HWCRYPT_BASE, FULMINE_JOB_IRQ_ENABLE_ERROR);
	fulmine_hal_hwcrypt_start(FULMINE_HWCRYPT_OP_ECB, NULL, NULL, 1);
	fulmine_hal_write(PLIC_ENABLE, 1u << FULMINE_HWCRYPT_IRQ);
	__asm__ volatile(CSR("csrr %0, mip") : "=r"(pending));
	printf("pending once enabled: %d\n", (pending & MIP_EXTERNAL) != 0);
	printf("claims: %" PRIu32, serve());
	printf(" %" PRIu32, serve());

	uint32_t source = fulmine_hal_read(PLIC_CLAIM);

	fulmine_hal_job_irq_clear(FULMINE_HWCRYPT_BASE);
	fulmine_hal_write(PLIC_CLAIM, source);
	printf(" %" PRIu32 " %" PRIu32 "\n", source, serve());
}

static void replace_code_by_dma(void)
{
	static uint32_t code[ROUTINE_WORDS];
	uint32_t *l1 = fulmine_l1_alloc(sizeof(code));

	printf("code returns:");
	for (uint32_t value = 1; value <= 3; value++) {
		write_routine(code, value);
		fulmine_hal_dma_copy(l1, code, sizeof(code));
		printf(" %d", call_routine(l1));
	}
	printf("\n");
}

static void use_bytes_on_a_register(void)
{
	uintptr_t source = FULMINE_HWCRYPT_BASE + FULMINE_HWCRYPT_SRC;

	fulmine_hal_write(source, 0x11223344);
	*(volatile uint8_t *)source = 0xff;
	printf("bytes: %x %" PRIx32 "\n", *(volatile uint8_t *)source, fulmine_hal_read(source));
}

int main(void)
{
	__asm__ volatile(CSR("csrci mstatus, 8"));
	hold_a_line_high();
	replace_code_by_dma();
	use_bytes_on_a_register();
	*(volatile uint8_t *)FULMINE_FLASH_BASE = 0;
	printf("flash: %x\n", *(volatile uint8_t *)FULMINE_FLASH_BASE);
	return 42;
}
