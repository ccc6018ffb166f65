/* SPDX-License-Identifier: Apache-2.0 */

/* What every driver of the class shares: the checks and the queue. */

#include <zephyr/logging/log.h>

#include <fulmine/drivers/nn.h>

LOG_MODULE_REGISTER(fulmine_nn, CONFIG_FULMINE_NN_LOG_LEVEL);

static bool has(uint32_t mask, unsigned int bit)
{
	return bit < 32 && (mask & BIT(bit)) != 0;
}

static int check(const struct device *dev, const struct fulmine_convolution *layer,
		 struct fulmine_convolution *checked)
{
	const struct fulmine_nn_caps caps = fulmine_nn_get_caps(dev);

	if (!has(caps.filter_sizes, layer->size) || !has(caps.weight_bits, layer->weight_bits)) {
		LOG_ERR("%s: no filter of size %u with weights of %u bits", dev->name, layer->size,
			layer->weight_bits);
		return -ENOTSUP;
	}
	return fulmine_convolution_check(layer, checked);
}

static int convolve(const struct device *dev, const struct fulmine_convolution *layer,
		    bool background)
{
	struct fulmine_convolution checked;
	int error = check(dev, layer, &checked);

	if (error != 0) {
		return error;
	}
	return DEVICE_API_GET(fulmine_nn, dev)->convolve(dev, &checked, background);
}

int fulmine_nn_convolve(const struct device *dev, const struct fulmine_convolution *layer)
{
	return k_is_in_isr() ? -EPERM : convolve(dev, layer, false);
}

#ifdef CONFIG_FULMINE_NN_ASYNC
static K_FIFO_DEFINE(queue);

int fulmine_nn_submit(const struct device *dev, struct fulmine_nn_job *job)
{
	struct fulmine_convolution checked;
	int error = job->callback != NULL ? check(dev, &job->layer, &checked) : -EINVAL;

	if (error != 0) {
		return error;
	}
	if (!atomic_ptr_cas(&job->dev, NULL, (void *)dev)) {
		return -EBUSY;
	}
	k_fifo_put(&queue, &job->node);
	return 0;
}

static void serve_queue(void *unused1, void *unused2, void *unused3)
{
	for (;;) {
		sys_sfnode_t *node = k_fifo_get(&queue, K_FOREVER);
		struct fulmine_nn_job *job = CONTAINER_OF(node, struct fulmine_nn_job, node);
		const struct device *dev = atomic_ptr_get(&job->dev);
		int status = convolve(dev, &job->layer, true);

		atomic_ptr_clear(&job->dev);
		job->callback(dev, job, status);
	}
}

K_THREAD_DEFINE(fulmine_nn, CONFIG_FULMINE_NN_THREAD_STACK_SIZE, serve_queue, NULL, NULL, NULL,
		CONFIG_FULMINE_NN_THREAD_PRIORITY, 0, 0);
#endif /* CONFIG_FULMINE_NN_ASYNC */
