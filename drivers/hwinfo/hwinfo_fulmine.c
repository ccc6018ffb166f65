/* SPDX-License-Identifier: Apache-2.0 */

#include <string.h>

#include <zephyr/drivers/hwinfo.h>
#include <zephyr/irq.h>
#include <zephyr/logging/log.h>

#include <fulmine/hal/board.h>

LOG_MODULE_REGISTER(hwinfo_fulmine, CONFIG_HWINFO_LOG_LEVEL);

/* As much as Zephyr's callers make room for. */
#define DEVICE_ID_SIZE 16

/* PSA secure storage derives its keys from this, so it is random, and is not in flash. */
ssize_t z_impl_hwinfo_get_device_id(uint8_t *buffer, size_t length)
{
	uint8_t slot[2 * DEVICE_ID_SIZE];
	unsigned int key = irq_lock();
	int size = fulmine_hal_key_read(FULMINE_KEY_STORE_SLOT_DEVICE_ID, slot, sizeof(slot));

	irq_unlock(key);
	if (size < 0) {
		LOG_ERR("The key store has no device id (%d)", size);
		return size;
	}
	length = MIN(length, MIN(size, DEVICE_ID_SIZE));
	memcpy(buffer, slot, length);
	return length;
}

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
