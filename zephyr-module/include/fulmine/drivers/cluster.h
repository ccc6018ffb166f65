/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * @brief Fork work onto the cluster's harts and join it.
 *
 * Zephyr runs on hart 0. Harts 1 to 3 sleep until a fork gives them a task. A task runs outside
 * the kernel: it may call no Zephyr function, and must not use `errno` or other thread-local
 * data. A trap in it ends the run.
 *
 * @code
 * fulmine_cluster_fork(dev, task, &work, FULMINE_CLUSTER_HARTS);
 * task(&work, 0, FULMINE_CLUSTER_HARTS);
 * fulmine_cluster_join(dev);
 * @endcode
 *
 * The caller need not do hart 0's share, unless the task calls fulmine_cluster_barrier(). That and
 * the task's type are in <fulmine/port/cluster.h>; buffers in L1 come from <fulmine/l1.h>.
 */

#ifndef FULMINE_DRIVERS_CLUSTER_H_
#define FULMINE_DRIVERS_CLUSTER_H_

#include <zephyr/device.h>

#include <fulmine/port/cluster.h>

#ifdef __cplusplus
extern "C" {
#endif

/** @cond INTERNAL_HIDDEN */
__subsystem struct fulmine_cluster_driver_api {
	int (*fork)(const struct device *dev, fulmine_task task, void *argument,
		    unsigned int harts);
	int (*join)(const struct device *dev);
};
/** @endcond */

/**
 * Starts @p task on harts 1 to @p harts - 1, once other threads have joined their forks.
 *
 * @retval 0 Started. The same thread must join.
 * @retval -EINVAL No task, or @p harts is not 1 to FULMINE_CLUSTER_HARTS.
 * @retval -EBUSY This thread has not joined its last fork.
 * @retval -EPERM Called from an interrupt handler.
 */
static inline int fulmine_cluster_fork(const struct device *dev, fulmine_task task, void *argument,
				       unsigned int harts)
{
	return DEVICE_API_GET(fulmine_cluster, dev)->fork(dev, task, argument, harts);
}

/**
 * Sleeps until every worker has returned from the task. Other threads run meanwhile.
 *
 * @retval 0 The workers' results are in memory.
 * @retval -EINVAL This thread has not forked.
 */
static inline int fulmine_cluster_join(const struct device *dev)
{
	return DEVICE_API_GET(fulmine_cluster, dev)->join(dev);
}

#ifdef __cplusplus
}
#endif

#endif /* FULMINE_DRIVERS_CLUSTER_H_ */
