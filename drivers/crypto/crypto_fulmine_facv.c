/* SPDX-License-Identifier: Apache-2.0 */

#define DT_DRV_COMPAT fulmine_facv

#include <errno.h>

#include <fulmine/drivers/facv.h>
#include <fulmine/hal/facv.h>

#include "crypto_fulmine_engine.h"

BUILD_ASSERT(FULMINE_FACV_ROCC_MEM == FULMINE_FACV_COUPLING_ROCC_MEM &&
		     FULMINE_FACV_MMIO == FULMINE_FACV_COUPLING_MMIO &&
		     FULMINE_FACV_PARTLY_UNROLLED == FULMINE_FACV_DATAPATH_PARTLY_UNROLLED &&
		     FULMINE_FACV_FULLY_UNROLLED == FULMINE_FACV_DATAPATH_FULLY_UNROLLED,
	     "The enums go to the HAL as they are");

#define CHOSEN(property) UTIL_CAT(FULMINE_FACV_, DT_INST_STRING_UPPER_TOKEN(0, property))

static int facv_init(const struct device *dev)
{
	ARG_UNUSED(dev);
	return fulmine_hal_facv_select(CHOSEN(coupling), CHOSEN(datapath));
}

CRYPTO_FULMINE_ENGINE_DEFINE(facv_init, aes_any, .aes = &fulmine_aes_facv);

int fulmine_facv_select(const struct device *dev, enum fulmine_facv_coupling coupling,
			enum fulmine_facv_datapath datapath)
{
	int error = dev == DEVICE_DT_INST_GET(0) ? crypto_fulmine_engine_claim(dev) : -ENOTSUP;

	if (error == 0) {
		error = fulmine_hal_facv_select(coupling, datapath);
		crypto_fulmine_unlock(dev);
	}
	return error;
}
