/* SPDX-License-Identifier: Apache-2.0 */

/* The cluster's sleep state, which Zephyr's power management and a sensor's wait both ask for. */

#include <fulmine/hal/cluster.h>
#include <fulmine/hal/power.h>
#include <fulmine/port/power.h>
#include <fulmine/sleep.h>

static atomic_t holds;
static bool asleep;

static unsigned int sensor_sleep = FULMINE_POWER_SLEEP_FLL_ON;
static bool asleep_for_sensor;

void fulmine_cluster_hold(void)
{
	atomic_inc(&holds);
}

void fulmine_cluster_release(void)
{
	atomic_dec(&holds);
}

bool fulmine_cluster_sleep(unsigned int state)
{
	unsigned int key = irq_lock();
	bool enters = state != FULMINE_POWER_SLEEP_FLL_ON && !asleep && atomic_get(&holds) == 0;

	if (enters) {
		if (state == FULMINE_POWER_SLEEP_DEEP && fulmine_hal_cluster_started()) {
			fulmine_hal_cluster_stop();
		}
		fulmine_hal_power_set_sleep(state);
		asleep = true;
	}
	irq_unlock(key);
	return enters;
}

void fulmine_cluster_wake(void)
{
	fulmine_hal_power_set_sleep(FULMINE_POWER_SLEEP_FLL_ON);
	asleep = false;
}

void fulmine_power_set_mode(unsigned int mode)
{
	fulmine_hal_power_set_mode(mode);
}

void fulmine_power_set_sensor_sleep(unsigned int state)
{
	sensor_sleep = state;
}

void fulmine_power_sleep(void)
{
	asleep_for_sensor = fulmine_cluster_sleep(sensor_sleep);
}

void fulmine_power_wake(void)
{
	if (asleep_for_sensor) {
		asleep_for_sensor = false;
		fulmine_cluster_wake();
	}
}
