/* SPDX-License-Identifier: Apache-2.0 */

#include <zephyr/kernel.h>

#include <fulmine/port/board.h>

/* For a wait that has no Zephyr driver, and so no interrupt handler to end this sleep. */
void fulmine_board_idle(void)
{
	k_msleep(1);
}
