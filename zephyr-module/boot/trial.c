/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Part of MCUboot. It starts the watchdog for an image on trial, so that the image is reverted
 * even if it fails at its first instruction.
 */

#include <bootutil/mcuboot_status.h>

#include <fulmine/hal/board.h>
#include <fulmine/port/boot.h>
#include <fulmine/update.h>

void mcuboot_status_change(mcuboot_status_type_t status)
{
	if (status == MCUBOOT_STATUS_BOOTABLE_IMAGE_FOUND && fulmine_update_on_trial()) {
		fulmine_boot_begin_trial();
	} else if (status == MCUBOOT_STATUS_NO_BOOTABLE_IMAGE_FOUND) {
		/* MCUboot has said why, and would now spin for ever. */
		fulmine_hal_exit(1);
	}
}
