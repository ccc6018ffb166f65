/* SPDX-License-Identifier: Apache-2.0 */
/* Sleeping on hart 0's timer with nothing of the OS, for runs of under 429 s. */
#ifndef CLINT_H
#define CLINT_H

#include <fulmine/hal/mmio.h>

#define CSR(text) ".option push\n.option arch, +zicsr\n" text "\n.option pop"

#define MTIMECMP     (FULMINE_CLINT_BASE + 0x4000)
#define MTIME        (FULMINE_CLINT_BASE + 0xbff8)
#define TICKS_PER_MS 10000u

static inline uint32_t now_ms(void)
{
	return fulmine_hal_read(MTIME) / TICKS_PER_MS;
}

/* It leaves interrupts masked. */
static inline void sleep_until_ms(uint32_t time)
{
	__asm__ volatile(CSR("csrci mstatus, 8\ncsrw mie, %0") : : "r"(0x80));
	fulmine_hal_write(MTIMECMP, time * TICKS_PER_MS);
	fulmine_hal_write(MTIMECMP + 4, 0);
	while (now_ms() < time) {
		__asm__ volatile("wfi");
	}
}

#endif
