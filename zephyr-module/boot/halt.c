/* SPDX-License-Identifier: Apache-2.0 */

/* After a fatal error the watchdog may be a minute away, and Zephyr's own halt would spin. */

#include <zephyr/kernel.h>

FUNC_NORETURN void arch_system_halt(unsigned int reason)
{
	ARG_UNUSED(reason);
	(void)arch_irq_lock();
	csr_write(mie, 0);
	for (;;) {
		__asm__ volatile("wfi");
	}
}
