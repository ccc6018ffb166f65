/* SPDX-License-Identifier: Apache-2.0 */

#define DT_DRV_COMPAT fulmine_nn_software

#include <fulmine/drivers/cluster.h>
#include <fulmine/drivers/nn.h>

static int software_convolve(const struct device *dev, struct fulmine_convolution *layer,
			     bool background)
{
#ifdef CONFIG_FULMINE_CLUSTER
	const struct device *cluster = DEVICE_DT_GET_ONE(fulmine_event_unit);

	/* A thread that has a fork of its own open gets hart 0 alone. */
	if (fulmine_cluster_fork(cluster, fulmine_convolution_software, layer,
				 FULMINE_CLUSTER_HARTS) == 0) {
		fulmine_convolution_software(layer, 0, FULMINE_CLUSTER_HARTS);
		return fulmine_cluster_join(cluster);
	}
#endif
	fulmine_convolution_software(layer, 0, 1);
	return 0;
}

static DEVICE_API(fulmine_nn, software_api) = {
	.caps.filter_sizes = BIT(3) | BIT(5),
	.caps.weight_bits = BIT(4) | BIT(8) | BIT(16),
	.convolve = software_convolve,
};

#define SOFTWARE_DEFINE(inst)                                                                      \
	DEVICE_DT_INST_DEFINE(inst, NULL, NULL, NULL, NULL, POST_KERNEL,                           \
			      CONFIG_FULMINE_NN_INIT_PRIORITY, &software_api);

DT_INST_FOREACH_STATUS_OKAY(SOFTWARE_DEFINE)
