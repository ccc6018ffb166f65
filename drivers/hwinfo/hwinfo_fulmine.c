/* SPDX-License-Identifier: Apache-2.0 */

#include <zephyr/drivers/hwinfo.h>

#include <fulmine/hal/board.h>

int z_impl_hwinfo_get_reset_cause(uint32_t *cause)
{
	static const uint32_t causes[] = {
		[FULMINE_SOC_CAUSE_POWER_ON] = RESET_POR,
		[FULMINE_SOC_CAUSE_SOFTWARE] = RESET_SOFTWARE,
		[FULMINE_SOC_CAUSE_WATCHDOG] = RESET_WATCHDOG,
		[FULMINE_SOC_CAUSE_EXTERNAL] = RESET_PIN,
	};
	uint32_t code = fulmine_hal_reset_cause();

	*cause = code < ARRAY_SIZE(causes) ? causes[code] : 0;
	return 0;
}

int z_impl_hwinfo_get_supported_reset_cause(uint32_t *supported)
{
	*supported = RESET_POR | RESET_SOFTWARE | RESET_WATCHDOG | RESET_PIN;
	return 0;
}
