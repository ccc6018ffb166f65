/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * @brief FAC-V's designs. Its AES is behind Zephyr's crypto API and <fulmine/drivers/crypto.h>.
 */

#ifndef FULMINE_DRIVERS_FACV_H_
#define FULMINE_DRIVERS_FACV_H_

#include <zephyr/device.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The values of the devicetree property `coupling`. */
enum fulmine_facv_coupling {
	FULMINE_FACV_ROCC,
	FULMINE_FACV_ROCC_MEM,
	FULMINE_FACV_MMIO,
};

/** The values of the devicetree property `datapath`. */
enum fulmine_facv_datapath {
	FULMINE_FACV_ROLLED,
	FULMINE_FACV_PARTLY_UNROLLED,
	FULMINE_FACV_FULLY_UNROLLED,
};

/**
 * Replaces the design that the devicetree chose, so that one image can compare them. No FPGA could
 * do that. Sessions and XTS units carry on.
 *
 * @retval -EINVAL There is no such design.
 * @retval -ENOTSUP The device is not FAC-V.
 * @retval -EPERM Called from an ISR.
 */
int fulmine_facv_select(const struct device *dev, enum fulmine_facv_coupling coupling,
			enum fulmine_facv_datapath datapath);

#ifdef __cplusplus
}
#endif

#endif /* FULMINE_DRIVERS_FACV_H_ */
