/* SPDX-License-Identifier: Apache-2.0 */

/* Zephyr's power states: suspend-to-idle stops the FLLs, and standby switches the cluster off. */

#include <zephyr/kernel.h>
#include <zephyr/pm/pm.h>

#include <fulmine/l1.h>
#include <fulmine/l1_layout.h>
#include <fulmine/regs/power.h>
#include <fulmine/sleep.h>

void pm_state_set(enum pm_state state, uint8_t substate_id)
{
	/* Deep sleep loses L1, so with a buffer there the next best has to do. */
	bool deep = state == PM_STATE_STANDBY && fulmine_l1_available() == FULMINE_L1_POOL_SIZE;
	bool asleep = fulmine_cluster_sleep(deep ? FULMINE_POWER_SLEEP_DEEP
						 : FULMINE_POWER_SLEEP_FLL_OFF);

	ARG_UNUSED(substate_id);

	/* The key 0 keeps interrupts locked, so that no handler meets a sleeping cluster. */
	arch_cpu_atomic_idle(0);
	if (asleep) {
		fulmine_cluster_wake();
	}
}

void pm_state_exit_post_ops(enum pm_state state, uint8_t substate_id)
{
	ARG_UNUSED(state);
	ARG_UNUSED(substate_id);
	irq_unlock(MSTATUS_IEN);
}
