/* SPDX-License-Identifier: Apache-2.0 */

#define DT_DRV_COMPAT fulmine_event_unit

#include <zephyr/kernel.h>
#include <zephyr/logging/log.h>

#include <fulmine/drivers/cluster.h>
#include <fulmine/hal/cluster.h>
#include <fulmine/l1_layout.h>
#include <fulmine/sleep.h>

LOG_MODULE_REGISTER(cluster_fulmine, CONFIG_FULMINE_CLUSTER_LOG_LEVEL);

#define WAKE_IRQ DT_INST_IRQN(0)

/* The boot ROM knows this one event unit, and <fulmine/port/cluster.h> names no device. */
BUILD_ASSERT(DT_NUM_INST_STATUS_OKAY(DT_DRV_COMPAT) == 1 &&
		     DT_INST_REG_ADDR(0) == FULMINE_EVENT_UNIT_BASE,
	     "The harts have one event unit, which cannot move");
BUILD_ASSERT(WAKE_IRQ == FULMINE_HAL_WAKE_IRQ);
BUILD_ASSERT(CONFIG_FULMINE_CLUSTER_STACK_SIZE % 16 == 0);

static K_MUTEX_DEFINE(lock);
static K_SEM_DEFINE(woken, 0, 1);
static k_tid_t forker;

/* The line stays high until the sleeper takes its event, so the handler can only mask it. */
static void cluster_isr(const void *unused)
{
	ARG_UNUSED(unused);
	irq_disable(WAKE_IRQ);
	k_sem_give(&woken);
}

static void sleep_on_wake_line(void)
{
	irq_enable(WAKE_IRQ);
	fulmine_sleep_on(&woken, K_FOREVER);
}

static int claim(fulmine_task task, unsigned int harts)
{
	if (task == NULL || !IN_RANGE(harts, 1, FULMINE_CLUSTER_HARTS)) {
		LOG_ERR("A fork needs a task, and 1 to %d harts", FULMINE_CLUSTER_HARTS);
		return -EINVAL;
	}
	if (k_is_in_isr()) {
		LOG_ERR("An interrupt handler cannot fork");
		return -EPERM;
	}
	if (forker == k_current_get()) {
		return -EBUSY;
	}
	k_mutex_lock(&lock, K_FOREVER);
	forker = k_current_get();
	fulmine_cluster_hold();
	/* At the first fork, and again after deep sleep. */
	if (!fulmine_hal_cluster_started()) {
		fulmine_hal_cluster_start((void *)FULMINE_L1_STACKS,
					  CONFIG_FULMINE_CLUSTER_STACK_SIZE, sleep_on_wake_line);
	}
	return 0;
}

static void unclaim(void)
{
	fulmine_cluster_release();
	forker = NULL;
	k_mutex_unlock(&lock);
}

static int cluster_fork(const struct device *dev, fulmine_task task, void *argument,
			unsigned int harts)
{
	int error = claim(task, harts);

	if (error == 0) {
		fulmine_hal_cluster_fork(task, argument, harts);
	}
	return error;
}

static int cluster_join(const struct device *dev)
{
	if (k_is_in_isr() || forker != k_current_get()) {
		LOG_ERR("This thread has no fork to join");
		return -EINVAL;
	}
	fulmine_hal_cluster_join();
	unclaim();
	return 0;
}

/* Two switches of thread would take longer than the wait at the end of an even share. */
void fulmine_cluster_run(fulmine_task task, void *argument, unsigned int harts)
{
	int error = claim(task, harts);

	__ASSERT(error == 0, "Cannot fork: %d", error);
	if (error != 0) {
		k_oops();
	}
	fulmine_hal_cluster_run(task, argument, harts);
	unclaim();
}

static int cluster_init(const struct device *dev)
{
	IRQ_CONNECT(WAKE_IRQ, 0, cluster_isr, NULL, 0);
	return 0;
}

static DEVICE_API(fulmine_cluster, cluster_api) = {
	.fork = cluster_fork,
	.join = cluster_join,
};

DEVICE_DT_INST_DEFINE(0, cluster_init, NULL, NULL, NULL, POST_KERNEL,
		      CONFIG_FULMINE_CLUSTER_INIT_PRIORITY, &cluster_api);
