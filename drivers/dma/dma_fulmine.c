/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The channels are the driver's own. Each has one piece at a time in the engine's queue, and the
 * interrupt queues the next, so a channel can stop or pause between pieces.
 */

#define DT_DRV_COMPAT fulmine_dma

#include <zephyr/drivers/dma.h>
#include <zephyr/irq.h>
#include <zephyr/logging/log.h>

#include <fulmine/hal/dma.h>
#include <fulmine/instance.h>
#include <fulmine/l1.h>
#include <fulmine/sleep.h>

LOG_MODULE_REGISTER(dma_fulmine, CONFIG_DMA_LOG_LEVEL);

struct block {
	const uint8_t *from;
	uint8_t *to;
	size_t size;
};

struct channel {
	struct block blocks[CONFIG_FULMINE_DMA_MAX_BLOCKS];
	size_t block_count;
	dma_callback_t callback;
	void *user_data;
	bool report_blocks;

	bool active;
	bool suspended;
	size_t index;
	size_t offset;
	/* The bytes of the job in the queue; 0 if there is none. */
	size_t piece;
	uint32_t job;
	uint8_t *bounce;
	size_t bounce_size;
};

struct dma_fulmine_config {
	uintptr_t base;
	void (*connect_irq)(void);
	struct channel *channels;
	uint32_t channel_count;
};

static uintptr_t base_of(const struct device *dev)
{
	return ((const struct dma_fulmine_config *)dev->config)->base;
}

/* NULL if there is no such channel. */
static struct channel *channel_of(const struct device *dev, uint32_t id)
{
	const struct dma_fulmine_config *config = dev->config;

	if (id >= config->channel_count) {
		LOG_ERR("%s: there is no channel %u", dev->name, id);
		return NULL;
	}
	return &config->channels[id];
}

static bool within_l2(const struct block *block)
{
	return fulmine_hal_in_l2(block->from, block->size) &&
	       fulmine_hal_in_l2(block->to, block->size);
}

static bool reachable(const struct device *dev, const struct block *block)
{
	const size_t size = block->size;
	bool reached =
		size > 0 &&
		(within_l2(block) ||
		 (fulmine_hal_in_l2(block->from, size) && fulmine_hal_in_l1(block->to, size)) ||
		 (fulmine_hal_in_l1(block->from, size) && fulmine_hal_in_l2(block->to, size)));

	if (!reached) {
		LOG_ERR("%s: cannot copy %zu bytes from %p to %p", dev->name, size,
			(const void *)block->from, (void *)block->to);
	}
	return reached;
}

static void queue_piece(const struct device *dev, struct channel *channel)
{
	const struct block *block = &channel->blocks[channel->index];
	const uint8_t *from = block->from + channel->offset;
	uint8_t *to = block->to + channel->offset;
	size_t left = block->size - channel->offset;

	if (within_l2(block)) {
		channel->piece = MIN(left, channel->bounce_size);
		fulmine_hal_dma_start_at(base_of(dev), true, channel->bounce, from, channel->piece);
		fulmine_hal_dma_start_at(base_of(dev), false, channel->bounce, to, channel->piece);
	} else {
		bool into_l1 = fulmine_hal_in_l1(to, left);

		channel->piece = MIN(left, FULMINE_HAL_DMA_MAX_LENGTH);
		fulmine_hal_dma_start_at(base_of(dev), into_l1, into_l1 ? to : from,
					 into_l1 ? from : to, channel->piece);
	}
	channel->job = fulmine_hal_job_last(base_of(dev));
}

/* Other users of the engine wait by stalling, and should not pay for interrupts. */
static void update_interrupt(const struct device *dev)
{
	const struct dma_fulmine_config *config = dev->config;
	bool wanted = false;

	for (uint32_t id = 0; id < config->channel_count; id++) {
		wanted |= config->channels[id].active;
	}
	fulmine_hal_job_irq_enable(base_of(dev), wanted ? FULMINE_JOB_IRQ_ENABLE_ONE : 0);
}

static void halt(const struct device *dev, struct channel *channel)
{
	if (channel->piece > 0) {
		fulmine_hal_job_wait(base_of(dev), channel->job);
	}
	if (channel->active) {
		fulmine_cluster_release();
	}
	fulmine_l1_free(channel->bounce);
	channel->bounce = NULL;
	channel->piece = 0;
	channel->active = false;
	channel->suspended = false;
	update_interrupt(dev);
}

static void finish_piece(const struct device *dev, uint32_t id, struct channel *channel)
{
	fulmine_hal_job_wait(base_of(dev), channel->job);
	channel->offset += channel->piece;
	channel->piece = 0;

	bool block_done = channel->offset == channel->blocks[channel->index].size;

	if (block_done) {
		channel->index++;
		channel->offset = 0;
	}
	bool all_done = channel->index == channel->block_count;

	if (all_done) {
		halt(dev, channel);
	} else if (!channel->suspended) {
		queue_piece(dev, channel);
	}
	if (channel->callback != NULL && (all_done || (block_done && channel->report_blocks))) {
		channel->callback(dev, channel->user_data, id,
				  all_done ? DMA_STATUS_COMPLETE : DMA_STATUS_BLOCK);
	}
}

static void dma_fulmine_isr(const struct device *dev)
{
	const struct dma_fulmine_config *config = dev->config;

	fulmine_hal_job_irq_clear(config->base);
	for (uint32_t id = 0; id < config->channel_count; id++) {
		struct channel *channel = &config->channels[id];

		if (channel->piece > 0 && fulmine_hal_job_done(config->base, channel->job)) {
			finish_piece(dev, id, channel);
		}
	}
}

static int take_blocks(const struct device *dev, struct channel *channel,
		       const struct dma_config *config)
{
	const struct dma_block_config *next = config->head_block;

	channel->block_count = 0;
	for (size_t i = 0; i < config->block_count; i++, next = next->next_block) {
		if (next == NULL) {
			return -EINVAL;
		}
		if (next->source_addr_adj != DMA_ADDR_ADJ_INCREMENT ||
		    next->dest_addr_adj != DMA_ADDR_ADJ_INCREMENT ||
		    next->source_gather_interval != 0 || next->dest_scatter_interval != 0) {
			LOG_ERR("%s: both ends of a block must be contiguous", dev->name);
			return -ENOTSUP;
		}
		channel->blocks[i] = (struct block){
			.from = (const uint8_t *)(uintptr_t)next->source_address,
			.to = (uint8_t *)(uintptr_t)next->dest_address,
			.size = next->block_size,
		};
		if (!reachable(dev, &channel->blocks[i])) {
			return -EINVAL;
		}
	}
	channel->block_count = config->block_count;
	return 0;
}

static int dma_fulmine_config(const struct device *dev, uint32_t id, struct dma_config *config)
{
	struct channel *channel = channel_of(dev, id);

	if (channel == NULL) {
		return -EINVAL;
	}
	if (!IN_RANGE(config->block_count, 1, CONFIG_FULMINE_DMA_MAX_BLOCKS)) {
		LOG_ERR("%s: a transfer has 1 to %d blocks", dev->name,
			CONFIG_FULMINE_DMA_MAX_BLOCKS);
		return -EINVAL;
	}
	if (config->channel_direction != MEMORY_TO_MEMORY || config->cyclic ||
	    config->source_chaining_en || config->dest_chaining_en) {
		LOG_ERR("%s: it makes single transfers from memory to memory", dev->name);
		return -ENOTSUP;
	}
	if (channel->active) {
		return -EBUSY;
	}
	channel->callback = config->dma_callback;
	channel->user_data = config->user_data;
	channel->report_blocks = config->complete_callback_en;
	return take_blocks(dev, channel, config);
}

static int dma_fulmine_reload(const struct device *dev, uint32_t id, uint32_t from, uint32_t to,
			      size_t size)
{
	const struct block block = {(const uint8_t *)from, (uint8_t *)to, size};
	struct channel *channel = channel_of(dev, id);

	if (channel == NULL || !reachable(dev, &block)) {
		return -EINVAL;
	}
	if (channel->active) {
		return -EBUSY;
	}
	channel->blocks[0] = block;
	channel->block_count = 1;
	return 0;
}

static int start(const struct device *dev, struct channel *channel)
{
	size_t wanted = 0;

	if (channel->block_count == 0) {
		return -EINVAL;
	}
	if (channel->active) {
		return 0;
	}
	for (size_t i = 0; i < channel->block_count; i++) {
		if (within_l2(&channel->blocks[i])) {
			wanted = MAX(wanted, channel->blocks[i].size);
		}
	}
	if (wanted > 0) {
		size_t room = fulmine_l1_available();

		channel->bounce_size = MIN(MIN(wanted, room), CONFIG_FULMINE_DMA_BOUNCE_SIZE);
		channel->bounce = fulmine_l1_alloc(channel->bounce_size);
		if (channel->bounce == NULL) {
			LOG_ERR("%s: a copy within L2 needs free L1", dev->name);
			return -ENOMEM;
		}
	}
	channel->index = 0;
	channel->offset = 0;
	channel->active = true;
	fulmine_cluster_hold();
	update_interrupt(dev);
	queue_piece(dev, channel);
	return 0;
}

static int stop(const struct device *dev, struct channel *channel)
{
	halt(dev, channel);
	return 0;
}

static int suspend(const struct device *dev, struct channel *channel)
{
	channel->suspended = channel->active;
	return channel->active ? 0 : -EINVAL;
}

static int resume(const struct device *dev, struct channel *channel)
{
	if (!channel->suspended) {
		return -EINVAL;
	}
	channel->suspended = false;
	if (channel->piece == 0) {
		queue_piece(dev, channel);
	}
	return 0;
}

static int control(const struct device *dev, uint32_t id,
		   int (*action)(const struct device *dev, struct channel *channel))
{
	struct channel *channel = channel_of(dev, id);

	if (channel == NULL) {
		return -EINVAL;
	}
	unsigned int key = irq_lock();
	int error = action(dev, channel);

	irq_unlock(key);
	return error;
}

static int dma_fulmine_start(const struct device *dev, uint32_t id)
{
	return control(dev, id, start);
}

static int dma_fulmine_stop(const struct device *dev, uint32_t id)
{
	return control(dev, id, stop);
}

static int dma_fulmine_suspend(const struct device *dev, uint32_t id)
{
	return control(dev, id, suspend);
}

static int dma_fulmine_resume(const struct device *dev, uint32_t id)
{
	return control(dev, id, resume);
}

static int dma_fulmine_get_status(const struct device *dev, uint32_t id, struct dma_status *status)
{
	const struct channel *channel = channel_of(dev, id);

	if (channel == NULL) {
		return -EINVAL;
	}
	unsigned int key = irq_lock();

	*status = (struct dma_status){.busy = channel->active, .dir = MEMORY_TO_MEMORY};
	for (size_t i = channel->index; channel->active && i < channel->block_count; i++) {
		status->pending_length +=
			channel->blocks[i].size - (i == channel->index ? channel->offset : 0);
	}
	irq_unlock(key);
	return 0;
}

static int dma_fulmine_get_attribute(const struct device *dev, uint32_t type, uint32_t *value)
{
	switch (type) {
	case DMA_ATTR_BUFFER_ADDRESS_ALIGNMENT:
	case DMA_ATTR_BUFFER_SIZE_ALIGNMENT:
	case DMA_ATTR_COPY_ALIGNMENT:
		*value = 1;
		return 0;
	case DMA_ATTR_MAX_BLOCK_COUNT:
		*value = CONFIG_FULMINE_DMA_MAX_BLOCKS;
		return 0;
	default:
		return -EINVAL;
	}
}

static int dma_fulmine_init(const struct device *dev)
{
	const struct dma_fulmine_config *config = dev->config;

	config->connect_irq();
	return 0;
}

static DEVICE_API(dma, dma_fulmine_api) = {
	.config = dma_fulmine_config,
	.reload = dma_fulmine_reload,
	.start = dma_fulmine_start,
	.stop = dma_fulmine_stop,
	.suspend = dma_fulmine_suspend,
	.resume = dma_fulmine_resume,
	.get_status = dma_fulmine_get_status,
	.get_attribute = dma_fulmine_get_attribute,
};

/* The device's data is the context that dma_request_channel() expects. */
#define DMA_FULMINE_DEFINE(inst)                                                                   \
	FULMINE_IRQ_CONNECTOR_DEFINE(inst, dma_fulmine_isr)                                        \
	static struct channel channels_##inst[DT_INST_PROP(inst, dma_channels)];                   \
	static ATOMIC_DEFINE(requested_##inst, ARRAY_SIZE(channels_##inst));                       \
	static const struct dma_fulmine_config config_##inst = {                                   \
		.base = DT_INST_REG_ADDR(inst),                                                    \
		.connect_irq = FULMINE_IRQ_CONNECTOR(inst),                                        \
		.channels = channels_##inst,                                                       \
		.channel_count = ARRAY_SIZE(channels_##inst),                                      \
	};                                                                                         \
	static struct dma_context context_##inst = {                                               \
		.magic = DMA_MAGIC,                                                                \
		.dma_channels = ARRAY_SIZE(channels_##inst),                                       \
		.atomic = requested_##inst,                                                        \
	};                                                                                         \
	DEVICE_DT_INST_DEFINE(inst, dma_fulmine_init, NULL, &context_##inst, &config_##inst,       \
			      PRE_KERNEL_1, CONFIG_DMA_INIT_PRIORITY, &dma_fulmine_api);

DT_INST_FOREACH_STATUS_OKAY(DMA_FULMINE_DEFINE)
