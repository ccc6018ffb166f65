/* SPDX-License-Identifier: Apache-2.0 */

/* Sums the squares of a vector in L1, on one hart and then on four. */

#include <zephyr/kernel.h>

#include <fulmine/drivers/cluster.h>
#include <fulmine/l1.h>
#include <fulmine/region.h>

#define LENGTH 16384

static const struct device *const cluster = DEVICE_DT_GET_ONE(fulmine_event_unit);

struct work {
	int16_t vector[LENGTH];
	uint32_t sums[FULMINE_CLUSTER_HARTS];
};

/* Runs on every hart, outside the kernel. */
static void sum_squares(void *argument, unsigned int hart, unsigned int harts)
{
	struct work *work = argument;
	uint32_t sum = 0;

	for (size_t i = hart * LENGTH / harts; i < (hart + 1) * LENGTH / harts; i++) {
		sum += work->vector[i] * work->vector[i];
	}
	work->sums[hart] = sum;
}

static void run(const char *name, struct work *work, unsigned int harts)
{
	uint32_t total = 0;

	FULMINE_REGION(name) {
		fulmine_cluster_fork(cluster, sum_squares, work, harts);
		sum_squares(work, 0, harts);
		fulmine_cluster_join(cluster);
	}
	for (unsigned int hart = 0; hart < harts; hart++) {
		total += work->sums[hart];
	}
	printk("Sum on %s: %u\n", name, total);
}

int main(void)
{
	struct work *work = fulmine_l1_alloc(sizeof(*work));

	if (work == NULL) {
		printk("L1 is full\n");
		return 1;
	}
	for (size_t i = 0; i < LENGTH; i++) {
		work->vector[i] = i % 100;
	}
	run("one hart", work, 1);
	run("four harts", work, FULMINE_CLUSTER_HARTS);
	fulmine_l1_free(work);
	return 0;
}
