/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The channels are the driver's own. Each has one piece at a time in the engine's queue, and the
 * interrupt queues the next, so a channel can stop or pause between pieces.
 */

#define DT_DRV_COMPAT fulmine_dma

#include <zephyr/drivers/dma.h>
#include <zephyr/irq.h>

#include <fulmine/hal/dma.h>
#include <fulmine/l1.h>
#include <fulmine/sleep.h>

#define BASE     DT_INST_REG_ADDR(0)
#define CHANNELS DT_INST_PROP(0, dma_channels)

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

static struct {
	/* First, for dma_request_channel(). */
	struct dma_context context;
	struct channel channels[CHANNELS];
} dma_data;

static ATOMIC_DEFINE(requested, CHANNELS);

static bool within_l2(const struct block *block)
{
	return fulmine_hal_in_l2(block->from, block->size) &&
	       fulmine_hal_in_l2(block->to, block->size);
}

static bool reachable(const struct block *block)
{
	const size_t size = block->size;

	return size > 0 &&
	       (within_l2(block) ||
		(fulmine_hal_in_l2(block->from, size) && fulmine_hal_in_l1(block->to, size)) ||
		(fulmine_hal_in_l1(block->from, size) && fulmine_hal_in_l2(block->to, size)));
}

static void queue_piece(struct channel *channel)
{
	const struct block *block = &channel->blocks[channel->index];
	const uint8_t *from = block->from + channel->offset;
	uint8_t *to = block->to + channel->offset;
	size_t left = block->size - channel->offset;

	if (within_l2(block)) {
		channel->piece = MIN(left, channel->bounce_size);
		fulmine_hal_dma_start(true, channel->bounce, from, channel->piece);
		fulmine_hal_dma_start(false, channel->bounce, to, channel->piece);
	} else {
		bool into_l1 = fulmine_hal_in_l1(to, left);

		channel->piece = MIN(left, FULMINE_HAL_DMA_MAX_LENGTH);
		fulmine_hal_dma_start(into_l1, into_l1 ? to : from, into_l1 ? from : to,
				      channel->piece);
	}
	channel->job = fulmine_hal_job_last(BASE);
}

/* Other users of the engine wait by stalling, and should not pay for interrupts. */
static void update_interrupt(void)
{
	bool wanted = false;

	ARRAY_FOR_EACH_PTR(dma_data.channels, channel)
	{
		wanted |= channel->active;
	}
	fulmine_hal_job_irq_enable(BASE, wanted ? FULMINE_JOB_IRQ_ENABLE_ONE : 0);
}

static void halt(struct channel *channel)
{
	if (channel->piece > 0) {
		fulmine_hal_job_wait(BASE, channel->job);
	}
	if (channel->active) {
		fulmine_cluster_release();
	}
	fulmine_l1_free(channel->bounce);
	channel->bounce = NULL;
	channel->piece = 0;
	channel->active = false;
	channel->suspended = false;
	update_interrupt();
}

static void finish_piece(const struct device *dev, struct channel *channel)
{
	fulmine_hal_job_wait(BASE, channel->job);
	channel->offset += channel->piece;
	channel->piece = 0;

	bool block_done = channel->offset == channel->blocks[channel->index].size;

	if (block_done) {
		channel->index++;
		channel->offset = 0;
	}
	bool all_done = channel->index == channel->block_count;

	if (all_done) {
		halt(channel);
	} else if (!channel->suspended) {
		queue_piece(channel);
	}
	if (channel->callback != NULL && (all_done || (block_done && channel->report_blocks))) {
		channel->callback(dev, channel->user_data, channel - dma_data.channels,
				  all_done ? DMA_STATUS_COMPLETE : DMA_STATUS_BLOCK);
	}
}

static void dma_fulmine_isr(const struct device *dev)
{
	fulmine_hal_job_irq_clear(BASE);
	ARRAY_FOR_EACH_PTR(dma_data.channels, channel)
	{
		if (channel->piece > 0 && fulmine_hal_job_done(BASE, channel->job)) {
			finish_piece(dev, channel);
		}
	}
}

static int take_blocks(struct channel *channel, const struct dma_config *config)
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
			return -ENOTSUP;
		}
		channel->blocks[i] = (struct block){
			.from = (const uint8_t *)(uintptr_t)next->source_address,
			.to = (uint8_t *)(uintptr_t)next->dest_address,
			.size = next->block_size,
		};
		if (!reachable(&channel->blocks[i])) {
			return -EINVAL;
		}
	}
	channel->block_count = config->block_count;
	return 0;
}

static int dma_fulmine_config(const struct device *dev, uint32_t id, struct dma_config *config)
{
	if (id >= CHANNELS || !IN_RANGE(config->block_count, 1, CONFIG_FULMINE_DMA_MAX_BLOCKS)) {
		return -EINVAL;
	}
	if (config->channel_direction != MEMORY_TO_MEMORY || config->cyclic ||
	    config->source_chaining_en || config->dest_chaining_en) {
		return -ENOTSUP;
	}
	struct channel *channel = &dma_data.channels[id];

	if (channel->active) {
		return -EBUSY;
	}
	channel->callback = config->dma_callback;
	channel->user_data = config->user_data;
	channel->report_blocks = config->complete_callback_en;
	return take_blocks(channel, config);
}

static int dma_fulmine_reload(const struct device *dev, uint32_t id, uint32_t from, uint32_t to,
			      size_t size)
{
	const struct block block = {(const uint8_t *)from, (uint8_t *)to, size};

	if (id >= CHANNELS || !reachable(&block)) {
		return -EINVAL;
	}
	struct channel *channel = &dma_data.channels[id];

	if (channel->active) {
		return -EBUSY;
	}
	channel->blocks[0] = block;
	channel->block_count = 1;
	return 0;
}

static int start(struct channel *channel)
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
			return -ENOMEM;
		}
	}
	channel->index = 0;
	channel->offset = 0;
	channel->active = true;
	fulmine_cluster_hold();
	update_interrupt();
	queue_piece(channel);
	return 0;
}

static int stop(struct channel *channel)
{
	halt(channel);
	return 0;
}

static int suspend(struct channel *channel)
{
	channel->suspended = channel->active;
	return channel->active ? 0 : -EINVAL;
}

static int resume(struct channel *channel)
{
	if (!channel->suspended) {
		return -EINVAL;
	}
	channel->suspended = false;
	if (channel->piece == 0) {
		queue_piece(channel);
	}
	return 0;
}

static int control(uint32_t id, int (*action)(struct channel *channel))
{
	if (id >= CHANNELS) {
		return -EINVAL;
	}
	unsigned int key = irq_lock();
	int error = action(&dma_data.channels[id]);

	irq_unlock(key);
	return error;
}

static int dma_fulmine_start(const struct device *dev, uint32_t id)
{
	return control(id, start);
}

static int dma_fulmine_stop(const struct device *dev, uint32_t id)
{
	return control(id, stop);
}

static int dma_fulmine_suspend(const struct device *dev, uint32_t id)
{
	return control(id, suspend);
}

static int dma_fulmine_resume(const struct device *dev, uint32_t id)
{
	return control(id, resume);
}

static int dma_fulmine_get_status(const struct device *dev, uint32_t id, struct dma_status *status)
{
	if (id >= CHANNELS) {
		return -EINVAL;
	}
	const struct channel *channel = &dma_data.channels[id];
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
	dma_data.context = (struct dma_context){
		.magic = DMA_MAGIC,
		.dma_channels = CHANNELS,
		.atomic = requested,
	};
	IRQ_CONNECT(DT_INST_IRQN(0), DT_INST_IRQ(0, priority), dma_fulmine_isr,
		    DEVICE_DT_INST_GET(0), 0);
	irq_enable(DT_INST_IRQN(0));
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

DEVICE_DT_INST_DEFINE(0, dma_fulmine_init, NULL, &dma_data, NULL, PRE_KERNEL_1,
		      CONFIG_DMA_INIT_PRIORITY, &dma_fulmine_api);
