/* SPDX-License-Identifier: Apache-2.0 */
/* Forks five times, with a deep sleep between, which sends the workers back to the boot ROM. */
#include <fulmine/port/cluster.h>
#include <fulmine/port/power.h>

static void task(void *argument, unsigned int hart, unsigned int harts)
{
	((volatile unsigned int *)argument)[hart] = harts;
}

int main(void)
{
	static unsigned int marks[FULMINE_CLUSTER_HARTS];

	fulmine_power_set_sensor_sleep(FULMINE_POWER_SLEEP_DEEP);
	for (int i = 0; i < 5; i++) {
		fulmine_cluster_run(task, marks, FULMINE_CLUSTER_HARTS);
		fulmine_power_sleep();
		fulmine_power_wake();
	}
	return 0;
}
