/* SPDX-License-Identifier: Apache-2.0 */

#define DT_DRV_COMPAT fulmine_hwce

#include <zephyr/logging/log.h>

#include <fulmine/drivers/nn.h>
#include <fulmine/hal/hwce.h>
#include <fulmine/instance.h>
#include <fulmine/sleep.h>

#include "hwce_layer.h"

LOG_MODULE_DECLARE(fulmine_nn, CONFIG_FULMINE_NN_LOG_LEVEL);

struct hwce_config {
	uintptr_t base;
	void (*connect_irq)(void);
};

struct hwce_data {
	struct k_mutex lock;
	struct k_sem drained;
	/* Layers of fulmine_hwce_start() are under way, and keep the engine taken. */
	bool queued;
};

static uintptr_t base_of(const struct device *dev)
{
	return ((const struct hwce_config *)dev->config)->base;
}

static void hwce_isr(const struct device *dev)
{
	struct hwce_data *data = dev->data;

	fulmine_hal_job_irq_enable(base_of(dev), 0);
	fulmine_hal_job_irq_clear(base_of(dev));
	k_sem_give(&data->drained);
}

static int sleep_until_drained(const struct device *dev)
{
	struct hwce_data *data = dev->data;
	uintptr_t base = base_of(dev);
	uint32_t last = fulmine_hal_job_last(base);

	while (!fulmine_hal_job_done(base, last)) {
		fulmine_hal_job_irq_enable(base, FULMINE_JOB_IRQ_ENABLE_ALL);
		if (fulmine_sleep_on(&data->drained, K_MSEC(CONFIG_FULMINE_HWCE_TIMEOUT_MS)) != 0) {
			fulmine_hal_job_irq_enable(base, 0);
			fulmine_hal_hwce_clear_at(base);
			LOG_ERR("%s: the interrupt did not come", dev->name);
			return -ETIMEDOUT;
		}
	}
	return 0;
}

static int start(const void *dev, const struct fulmine_convolution *layer)
{
	return fulmine_hwce_layer_start(base_of(dev), layer);
}

static int stall(const void *context)
{
	const struct device *dev = context;
	int error = fulmine_hal_job_finish(base_of(dev));

	if (error != 0) {
		LOG_ERR("%s: the engine refused a job (%d)", dev->name, error);
	}
	return error;
}

static int sleep_then_stall(const void *dev)
{
	int slept = sleep_until_drained(dev);
	int error = stall(dev);

	return slept != 0 ? slept : error;
}

static void take(struct hwce_data *data)
{
	k_mutex_lock(&data->lock, K_FOREVER);
	fulmine_cluster_hold();
}

static void give(struct hwce_data *data)
{
	fulmine_cluster_release();
	k_mutex_unlock(&data->lock);
}

static int hwce_convolve(const struct device *dev, struct fulmine_convolution *layer,
			 bool background)
{
	const struct fulmine_convolution_engine engine = {
		.start = start,
		.wait = background ? sleep_then_stall : stall,
		.context = dev,
	};

	take(dev->data);

	int error = fulmine_convolution_tiled_on(layer, &engine);

	give(dev->data);
	return error;
}

int fulmine_hwce_start(const struct device *dev, const struct fulmine_convolution *layer)
{
	struct hwce_data *data = dev->data;

	take(data);

	int error = start(dev, layer);

	if (data->queued || error != 0) {
		give(data);
	} else {
		data->queued = true;
	}
	return error;
}

int fulmine_hwce_wait(const struct device *dev)
{
	struct hwce_data *data = dev->data;

	take(data);

	int error = stall(dev);

	if (data->queued) {
		data->queued = false;
		give(data);
	}
	give(data);
	return error;
}

static int hwce_init(const struct device *dev)
{
	const struct hwce_config *config = dev->config;
	struct hwce_data *data = dev->data;

	k_mutex_init(&data->lock);
	k_sem_init(&data->drained, 0, 1);
	config->connect_irq();
	return 0;
}

static DEVICE_API(fulmine_nn, hwce_api) = {
	.caps.filter_sizes = BIT(3) | BIT(5),
	.caps.weight_bits = BIT(4) | BIT(8) | BIT(16),
	.caps.accelerated = true,
	.convolve = hwce_convolve,
};

#define HWCE_DEFINE(inst)                                                                          \
	FULMINE_IRQ_CONNECTOR_DEFINE(inst, hwce_isr)                                               \
	static const struct hwce_config hwce_config_##inst = {                                     \
		.base = DT_INST_REG_ADDR(inst),                                                    \
		.connect_irq = FULMINE_IRQ_CONNECTOR(inst),                                        \
	};                                                                                         \
	static struct hwce_data hwce_data_##inst;                                                  \
	DEVICE_DT_INST_DEFINE(inst, hwce_init, NULL, &hwce_data_##inst, &hwce_config_##inst,       \
			      POST_KERNEL, CONFIG_FULMINE_NN_INIT_PRIORITY, &hwce_api);

DT_INST_FOREACH_STATUS_OKAY(HWCE_DEFINE)
