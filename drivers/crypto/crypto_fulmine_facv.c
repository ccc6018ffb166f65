/* SPDX-License-Identifier: Apache-2.0 */

#define DT_DRV_COMPAT fulmine_facv

#include <fulmine/drivers/facv.h>
#include <fulmine/hal/facv.h>

#include "crypto_fulmine_engine.h"

BUILD_ASSERT(FULMINE_FACV_ROCC_MEM == FULMINE_FACV_COUPLING_ROCC_MEM &&
		     FULMINE_FACV_MMIO == FULMINE_FACV_COUPLING_MMIO &&
		     FULMINE_FACV_PARTLY_UNROLLED == FULMINE_FACV_DATAPATH_PARTLY_UNROLLED &&
		     FULMINE_FACV_FULLY_UNROLLED == FULMINE_FACV_DATAPATH_FULLY_UNROLLED,
	     "The enums go to the HAL as they are");

struct facv_properties {
	enum fulmine_facv_coupling coupling;
	enum fulmine_facv_datapath datapath;
};

static int facv_init(const struct device *dev)
{
	const struct facv_properties *properties = crypto_fulmine_engine_of(dev)->properties;

	return fulmine_hal_facv_select(properties->coupling, properties->datapath);
}

int fulmine_facv_select(const struct device *dev, enum fulmine_facv_coupling coupling,
			enum fulmine_facv_datapath datapath)
{
	int error = crypto_fulmine_engine_claim_as(dev, &fulmine_aes_facv);

	if (error == 0) {
		error = fulmine_hal_facv_select(coupling, datapath);
		crypto_fulmine_unlock(dev);
	}
	return error;
}

#define CHOSEN(n, property) UTIL_CAT(FULMINE_FACV_, DT_INST_STRING_UPPER_TOKEN(n, property))

#define FACV_DEFINE(n)                                                                             \
	static const struct facv_properties properties_##n = {CHOSEN(n, coupling),                 \
							      CHOSEN(n, datapath)};                \
	CRYPTO_FULMINE_ENGINE_DEFINE(n, facv_init, aes_any, .aes = &fulmine_aes_facv,              \
				     .properties = &properties_##n)

DT_INST_FOREACH_STATUS_OKAY(FACV_DEFINE)
