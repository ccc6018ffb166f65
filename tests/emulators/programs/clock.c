/* SPDX-License-Identifier: Apache-2.0 */
/* Lets time pass: it works until 0.5 s, sleeps until 1 s, and at full speed on until 400 s. */
#include <fulmine/hal/board.h>

#include "clint.h"

int main(void)
{
	while (now_ms() < 500) {
		for (int i = 0; i < 10000; i++) {
			__asm__ volatile("");
		}
	}
	sleep_until_ms(fulmine_hal_full_speed() ? 400000 : 1000);
	return 0;
}
